// Adds CPU operations to TensorFlow through its C interface. All their inputs and outputs are float tensors.
#pragma once
#include <omp.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "tensorflow/c/c_api.h"

// conda-forge's package exports these, but leaves out the headers that declare them.
extern "C" {
void* TF_NewOpDefinitionBuilder(const char* name);
void TF_OpDefinitionBuilderAddInput(void* definition, const char* input);
void TF_OpDefinitionBuilderAddOutput(void* definition, const char* output);
void TF_RegisterOpDefinition(void* definition, TF_Status* status);
void* TF_NewKernelBuilder(const char* name, const char* device, void* (*create)(void*),
                          void (*compute)(void* kernel, void* context), void (*destroy)(void*));
void TF_RegisterKernelBuilder(const char* name, void* builder, TF_Status* status);
int TF_NumInputs(void* context);
void TF_GetInput(void* context, int index, TF_Tensor** tensor, TF_Status* status);
TF_Tensor* TF_AllocateOutput(void* context, int index, TF_DataType type, const int64_t* shape, int rank, size_t bytes,
                             TF_Status* status);
void TF_OpKernelContext_Failure(void* context, TF_Status* status);
}

using Size = int64_t;

inline float sigmoid(float x) { return 1 / (1 + std::exp(std::min(std::max(-x, -60.f), 60.f))); }

// A tensor seen as a matrix whose columns are its last axis.
struct Matrix {
  float* data;
  std::vector<Size> shape;
  Size rows, columns;

  Matrix(float* data, std::vector<Size> shape) : data(data), shape(shape), rows(1), columns(1) {
    for (Size size : shape) rows *= columns, columns = size;
  }
  Size size() const { return rows * columns; }
  float* row(Size index) const { return data + index * columns; }
  std::vector<Size> withColumns(Size count) const {
    auto other = shape;
    other.back() = count;
    return other;
  }
};

// One run of an operation.
class Call {
 public:
  std::vector<Matrix> in;

  explicit Call(void* context) : context(context), status(TF_NewStatus()) {
    for (int index = 0; index < TF_NumInputs(context); index++) {
      TF_GetInput(context, index, &held.emplace_back(), status);
      std::vector<Size> shape;
      for (int axis = 0; axis < TF_NumDims(held.back()); axis++) shape.push_back(TF_Dim(held.back(), axis));
      in.emplace_back(static_cast<float*>(TF_TensorData(held.back())), shape);
    }
  }
  ~Call() {
    for (TF_Tensor* tensor : held) TF_DeleteTensor(tensor);
    TF_DeleteStatus(status);
  }

  // The next output. Its values are not set.
  Matrix out(std::vector<Size> shape) {
    Matrix result(nullptr, shape);
    TF_Tensor* tensor = TF_AllocateOutput(context, outputs++, TF_FLOAT, shape.data(), shape.size(),
                                          result.size() * sizeof(float), status);
    if (!tensor) throw std::bad_alloc();
    held.push_back(tensor);
    result.data = static_cast<float*>(TF_TensorData(tensor));
    return result;
  }
  void fail(const char* message) {
    TF_SetStatus(status, TF_INTERNAL, message);
    TF_OpKernelContext_Failure(context, status);
  }

 private:
  void* context;
  TF_Status* status;
  std::vector<TF_Tensor*> held;
  int outputs = 0;
};

template <void (*compute)(Call&)>
bool define(const char* name, int inputs, int outputs) {
  const auto floats = [](const char* prefix, int index) { return prefix + std::to_string(index) + ": float"; };
  void* definition = TF_NewOpDefinitionBuilder(name);
  for (int index = 0; index < inputs; index++) TF_OpDefinitionBuilderAddInput(definition, floats("x", index).c_str());
  for (int index = 0; index < outputs; index++) TF_OpDefinitionBuilderAddOutput(definition, floats("y", index).c_str());
  const auto run = [](void*, void* context) {
    const char* limit = std::getenv("TF_NUM_INTRAOP_THREADS");
    if (limit && std::atoi(limit) > 0) omp_set_num_threads(std::atoi(limit));
    Call call(context);
    try {
      compute(call);
    } catch (const std::exception& error) {
      call.fail(error.what());
    }
  };
  TF_Status* status = TF_NewStatus();
  TF_RegisterOpDefinition(definition, status);
  TF_RegisterKernelBuilder(name, TF_NewKernelBuilder(name, "CPU", nullptr, run, nullptr), status);
  TF_DeleteStatus(status);
  return true;
}

// Makes the function `Name` the operation `FusedName`.
#define OPERATION(Name, inputs, outputs)                                            \
  static void Name(Call& call);                                                     \
  static const bool defined##Name = define<Name>("Fused" #Name, inputs, outputs);   \
  static void Name(Call& call)
