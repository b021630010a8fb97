// The sampled softmax of ../fit/elmo-task.ts.
#include "kernel.h"

// right [rows, 1], wrong [rows, n]. The softmax over both, in the same two parts.
OPERATION(SplitSoftmax, 2, 2) {
  const Matrix &right = call.in[0], &wrong = call.in[1], won = call.out(right.shape), lost = call.out(wrong.shape);
  const Size count = wrong.columns;
#pragma omp parallel for if (wrong.size() > 65536)
  for (Size row = 0; row < wrong.rows; row++) {
    const float* logits = wrong.row(row);
    float *__restrict chances = lost.row(row), most = right.data[row];
    for (Size at = 0; at < count; at++) most = std::max(most, logits[at]);
    const float own = std::exp(right.data[row] - most);
    float sum = own;
    for (Size at = 0; at < count; at++) sum += chances[at] = std::exp(std::max(logits[at] - most, -60.f));
    for (Size at = 0; at < count; at++) chances[at] /= sum;
    won.data[row] = own / sum;
  }
}
