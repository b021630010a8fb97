// Layers and their gradients, each in one pass over memory. ../fit/gradients.ts and ../models have the same in stock
// operations.
#include <algorithm>
#include <cmath>

#include "product.h"

// x, kernel, bias
OPERATION(Dense, 3, 1) {
  const Matrix &x = call.in[0], &kernel = call.in[1];
  multiply(Factor(x), Factor(kernel), call.out(x.withColumns(kernel.columns)).data, call.in[2].data);
}

// dy, x, kernel
OPERATION(DenseGradient, 3, 3) {
  const Matrix &x = call.in[1], &kernel = call.in[2];
  const Factor dy(call.in[0]);
  multiply(dy, Factor(kernel).transposed(), call.out(x.shape).data);
  multiply(Factor(x).transposed(), dy, call.out(kernel.shape).data);
  sumColumns(call.in[0], call.out({kernel.columns}).data);
}

constexpr float TANH_SCALE = 1.5957691216f, TANH_CUBIC = 0.044715f, NORMAL_PEAK = 0.3989422804f;

struct Share {
  float value, slope;
};

// The normal distribution function, by Abramowitz and Stegun's 26.2.17, which is within 1e-7.
static inline Share normalShare(float x) {
  const float density = NORMAL_PEAK * std::exp(std::max(-0.5f * x * x, -60.f));
  const float t = 1 / (1 + 0.2316419f * std::abs(x));
  const float tail =
      density * t * (0.319381530f + t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
  return {0.5f + std::copysign(0.5f - tail, x), density};
}

static inline Share tanhShare(float x) {
  const float share = sigmoid(TANH_SCALE * x * (1 + TANH_CUBIC * x * x));
  return {share, TANH_SCALE * (1 + 3 * TANH_CUBIC * x * x) * share * (1 - share)};
}

template <typename Value>
static void fill(const Matrix& result, Value valueAt) {
  const Size size = result.size();
  float* values = result.data;
#pragma omp parallel for simd firstprivate(valueAt) if (parallel : size > 65536)
  for (Size at = 0; at < size; at++) values[at] = valueAt(at);
}

// x, whether to approximate by tanh
OPERATION(Gelu, 2, 1) {
  const float* x = call.in[0].data;
  const Matrix y = call.out(call.in[0].shape);
  if (*call.in[1].data) fill(y, [=](Size at) { return x[at] * tanhShare(x[at]).value; });
  else fill(y, [=](Size at) { return x[at] * normalShare(x[at]).value; });
}

// dy, x, whether to approximate by tanh
OPERATION(GeluGradient, 3, 1) {
  const float *dy = call.in[0].data, *x = call.in[1].data;
  const Matrix dx = call.out(call.in[1].shape);
  const auto gradient = [=](Size at, Share share) { return dy[at] * (share.value + x[at] * share.slope); };
  if (*call.in[2].data) fill(dx, [=](Size at) { return gradient(at, tanhShare(x[at])); });
  else fill(dx, [=](Size at) { return gradient(at, normalShare(x[at])); });
}

struct Spread {
  float mean = 0, inverse;

  Spread(const float* x, Size width, float epsilon) {
    float sum = 0, squares = 0;
    for (Size at = 0; at < width; at++) sum += x[at];
    mean = sum / width;
    for (Size at = 0; at < width; at++) squares += (x[at] - mean) * (x[at] - mean);
    inverse = 1 / std::sqrt(double(squares) / width + epsilon);
  }
  float standard(float x) const { return (x - mean) * inverse; }
};

// x, gain, bias, epsilon
OPERATION(LayerNorm, 4, 1) {
  const Matrix &inputs = call.in[0], outputs = call.out(inputs.shape);
  const float *gain = call.in[1].data, *bias = call.in[2].data;
  const Size width = inputs.columns;
#pragma omp parallel for if (inputs.size() > 65536)
  for (Size row = 0; row < inputs.rows; row++) {
    float *x = inputs.row(row), *y = outputs.row(row);
    const Spread spread(x, width, *call.in[3].data);
    for (Size at = 0; at < width; at++) y[at] = spread.standard(x[at]) * gain[at] + bias[at];
  }
}

// dy, x, gain, epsilon
OPERATION(LayerNormGradient, 4, 3) {
  const Matrix &inputs = call.in[1], dInputs = call.out(inputs.shape);
  const Size width = inputs.columns;
  const float* gain = call.in[2].data;
  float *dGain = call.out({width}).data, *dBias = call.out({width}).data;
  std::fill_n(dGain, width, 0);
  std::fill_n(dBias, width, 0);
  for (Size row = 0; row < inputs.rows; row++) {
    float *dy = call.in[0].row(row), *x = inputs.row(row), *dx = dInputs.row(row);
    const Spread spread(x, width, *call.in[3].data);
    float mean = 0, along = 0;
    for (Size at = 0; at < width; at++) {
      mean += dy[at] * gain[at];
      along += dy[at] * gain[at] * spread.standard(x[at]);
    }
    mean /= width, along /= width;
#pragma omp simd
    for (Size at = 0; at < width; at++) {
      const float standard = spread.standard(x[at]);
      dx[at] = (dy[at] * gain[at] - mean - standard * along) * spread.inverse;
      dGain[at] += dy[at] * standard;
      dBias[at] += dy[at];
    }
  }
}

// x, the gate before its sigmoid, the transform before its ReLU
OPERATION(Highway, 3, 1) {
  const float *x = call.in[0].data, *gate = call.in[1].data, *transform = call.in[2].data;
  fill(call.out(call.in[0].shape), [=](Size at) { return x[at] + sigmoid(gate[at]) * (std::max(transform[at], 0.f) - x[at]); });
}

// dy, the inputs of Highway
OPERATION(HighwayGradient, 4, 3) {
  const float *dy = call.in[0].data, *x = call.in[1].data, *gate = call.in[2].data, *transform = call.in[3].data;
  const auto& shape = call.in[0].shape;
  float *dx = call.out(shape).data, *dGate = call.out(shape).data, *dTransform = call.out(shape).data;
  const Size size = call.in[0].size();
  fill(Matrix(dx, shape), [=](Size at) { return sigmoid(gate[at]); });
#pragma omp simd
  for (Size at = 0; at < size; at++) {
    const float share = dx[at], through = dy[at] * share, isOpen = transform[at] > 0;
    dx[at] = dy[at] - through;
    dGate[at] = through * (1 - share) * (isOpen * transform[at] - x[at]);
    dTransform[at] = isOpen * through;
  }
}
