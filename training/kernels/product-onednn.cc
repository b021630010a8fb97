// Products by oneDNN. Where the CPU multiplies bfloat16, the factors are rounded to it; sums stay float.
#include "product.h"
#ifndef INTEGER_PRODUCTS
#include <cstring>
#include <oneapi/dnnl/dnnl.hpp>

using dnnl::memory;
using Type = memory::data_type;

#ifdef __AVX512BF16__
constexpr Type FACTOR = Type::bf16;
#else
constexpr Type FACTOR = Type::f32;
#endif

struct Factor::Data {
  dnnl::memory memory;
  std::shared_ptr<void> owner;
};

static const dnnl::engine& engine() {
  static const dnnl::engine cpu = (dnnl::set_primitive_cache_capacity(16384), dnnl::engine(dnnl::engine::kind::cpu, 0));
  return cpu;
}

static dnnl::stream& stream() {
  thread_local dnnl::stream own(engine());
  return own;
}

static memory::desc byRows(Size rows, Size columns, Type type) {
  return {{rows, columns}, type, memory::format_tag::ab};
}

Factor::Factor(const float* values, Size rows, Size columns) {
  void* start = const_cast<float*>(values);
  std::shared_ptr<void> owner;
  if (FACTOR == Type::bf16) {
    const Size size = rows * columns;
    owner.reset(start = std::aligned_alloc(64, (size + 32) / 32 * 64), std::free);
    if (!start) throw std::bad_alloc();
#pragma omp parallel for simd if (parallel : size > 65536)
    for (Size at = 0; at < size; at++) {
      uint32_t bits;
      std::memcpy(&bits, values + at, 4);
      static_cast<uint16_t*>(start)[at] = (bits + 0x7fff + ((bits >> 16) & 1)) >> 16;
    }
  }
  data = std::make_shared<Data>(Data{memory(byRows(rows, columns, FACTOR), engine(), start), owner});
}

Factor Factor::transposed() const {
  const memory turned(data->memory.get_desc().permute_axes({1, 0}), engine(), data->memory.get_data_handle());
  return Factor(std::make_shared<Data>(Data{turned, data->owner}));
}

Factor Factor::packed() const {
  const auto shape = data->memory.get_desc().get_dims();
  const dnnl::matmul::primitive_desc usual(engine(), byRows(64, shape[0], FACTOR),
                                           {shape, FACTOR, dnnl::memory::format_tag::any},
                                           byRows(64, shape[1], Type::f32));
  dnnl::memory from = data->memory, to(usual.weights_desc(), engine());
  dnnl::reorder(from, to).execute(stream(), from, to);
  return Factor(std::make_shared<Data>(Data{to, nullptr}));
}

void multiply(const Factor& left, const Factor& right, float* result, const float* bias) {
  const auto &a = *left.data, &b = *right.data;
  const Size rows = a.memory.get_desc().get_dims()[0], columns = b.memory.get_desc().get_dims()[1];
  const memory sums(byRows(rows, columns, Type::f32), engine(), result);
  const memory shift(bias ? byRows(1, columns, Type::f32) : memory::desc(), engine(), const_cast<float*>(bias));
  dnnl::matmul({engine(), a.memory.get_desc(), b.memory.get_desc(), shift.get_desc(), sums.get_desc()})
      .execute(stream(),
               {{DNNL_ARG_SRC, a.memory}, {DNNL_ARG_WEIGHTS, b.memory}, {DNNL_ARG_BIAS, shift}, {DNNL_ARG_DST, sums}});
  stream().wait();
}
#endif
