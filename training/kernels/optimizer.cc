// The passes of ../fit/adamw.ts and ../fit/optimizer.ts over every weight.
#include <cmath>

#include "kernel.h"

OPERATION(SumOfSquares, 1, 1) {
  const float* x = call.in[0].data;
  const Size size = call.in[0].size();
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (Size at = 0; at < size; at++) sum += x[at] * x[at];
  *call.out({}).data = sum;
}

// weight, mean, square, gradient, settings. The first three change in place.
OPERATION(Adam, 5, 0) {
  float *weight = call.in[0].data, *mean = call.in[1].data, *square = call.in[2].data;
  const float *unclipped = call.in[3].data, *settings = call.in[4].data;
  const float clip = settings[0], beta1 = settings[1], beta2 = settings[2];
  const float epsilon = settings[3], pace = settings[4], keep = settings[5];
  const Size size = call.in[0].size();
#pragma omp parallel for simd if (parallel : size > 65536)
  for (Size at = 0; at < size; at++) {
    const float gradient = clip * unclipped[at];
    mean[at] = beta1 * mean[at] + gradient;
    square[at] = beta2 * square[at] + gradient * gradient;
    weight[at] = keep * weight[at] - pace * mean[at] / (std::sqrt(square[at]) + epsilon);
  }
}
