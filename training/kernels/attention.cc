// Self-attention over sequences that lie end to end, so nothing is padded or transposed.
#include <oneapi/dnnl/dnnl.h>

#include <algorithm>
#include <cmath>

#include "kernel.h"

// One head of one sequence. A token's row holds every head's query, then the keys, then the values.
struct Head {
  Size length, size, width;
  // Where it starts among the projections, and among the mixed values.
  Size query, key, value, mixed;
  float scale;
  // DeBERTa's relative positions, or null. A row holds every head's key, then the queries, for one distance from
  // 1 − length to length − 1.
  const float* positions;

  // Calls `visit` with each score's place, and the place of its distance in a table [length, 2·length − 1] whose rows
  // are the queries (side 0) or the keys (side 1).
  template <typename Visit>
  void eachDistance(int side, Visit visit) const {
    for (Size from = 0; from < length; from++)
      for (Size to = 0; to < length; to++)
        visit(from * length + to, (side ? to : from) * (2 * length - 1) + from - to + length - 1);
  }

  // [length, length]: the softmax of the scaled scores.
  std::vector<float> weights(const float* projected) const {
    std::vector<float> all(length * length);
    dnnl_sgemm('N', 'T', length, length, size, scale, projected + query, 3 * width, projected + key, 3 * width, 0,
               all.data(), length);
    for (int side = 0; positions && side < 2; side++) {
      const Size span = 2 * length - 1;
      std::vector<float> table(length * span);
      dnnl_sgemm('N', 'T', length, span, size, scale, projected + (side ? key : query), 3 * width,
                 positions + side * width, 2 * width, 0, table.data(), span);
      eachDistance(side, [&](Size score, Size cell) { all[score] += table[cell]; });
    }
    for (float* row = all.data(); row < all.data() + all.size(); row += length) {
      float most = row[0];
      for (Size at = 0; at < length; at++) most = std::max(most, row[at]);
      for (Size at = 0; at < length; at++) row[at] = std::max(row[at] - most, -60.f);
    }
    for (float& score : all) score = std::exp(score);
    for (float* row = all.data(); row < all.data() + all.size(); row += length) {
      float sum = 0;
      for (Size at = 0; at < length; at++) sum += row[at];
      for (Size at = 0; at < length; at++) row[at] /= sum;
    }
    return all;
  }
};

// `layout` holds the number of heads, then each sequence's length. `positions` suit the longest, or are one number.
static std::vector<Head> headsOf(const Matrix& projected, const Matrix& positions, const Matrix& layout) {
  const bool relative = positions.size() > 1;
  const Size longest = (positions.size() / positions.columns + 1) / 2;
  const Size width = projected.columns / 3, size = width / Size(layout.data[0]);
  std::vector<Head> heads;
  Size row = 0;
  for (Size index = 1; index < layout.size(); index++) {
    const Size length = layout.data[index];
    for (Size column = 0; column < width; column += size) {
      const Size query = 3 * width * row + column;
      heads.push_back({length, size, width, query, query + width, query + 2 * width, width * row + column,
                       float(1 / std::sqrt(size * (relative ? 3 : 1))),
                       relative ? positions.data + (longest - length) * 2 * width + column : nullptr});
    }
    row += length;
  }
  return heads;
}

// projections, positions, layout
OPERATION(Attention, 3, 1) {
  const Matrix& projected = call.in[0];
  float* mixed = call.out(projected.withColumns(projected.columns / 3)).data;
  const auto heads = headsOf(projected, call.in[1], call.in[2]);
#pragma omp parallel for
  for (const Head& head : heads) {
    dnnl_sgemm('N', 'N', head.length, head.size, head.length, 1, head.weights(projected.data).data(), head.length,
               projected.data + head.value, 3 * head.width, 0, mixed + head.mixed, head.width);
  }
}

// dy, projections, positions, layout
OPERATION(AttentionGradient, 4, 1) {
  const float *dy = call.in[0].data, *x = call.in[1].data;
  float* dx = call.out(call.in[1].shape).data;
  const auto heads = headsOf(call.in[1], call.in[2], call.in[3]);
#pragma omp parallel for
  for (const Head& head : heads) {
    const Size length = head.length, size = head.size, stride = 3 * head.width;
    const auto weights = head.weights(x);
    std::vector<float> dScores(length * length);
    dnnl_sgemm('T', 'N', length, size, length, 1, weights.data(), length, dy + head.mixed, head.width, 0,
               dx + head.value, stride);
    dnnl_sgemm('N', 'T', length, length, size, 1, dy + head.mixed, head.width, x + head.value, stride, 0,
               dScores.data(), length);
    for (Size start = 0; start < length * length; start += length) {
      float along = 0;
      for (Size at = start; at < start + length; at++) along += weights[at] * dScores[at];
      for (Size at = start; at < start + length; at++) dScores[at] = weights[at] * (dScores[at] - along);
    }
    dnnl_sgemm('N', 'N', length, size, length, head.scale, dScores.data(), length, x + head.key, stride, 0,
               dx + head.query, stride);
    dnnl_sgemm('T', 'N', length, size, length, head.scale, dScores.data(), length, x + head.query, stride, 0,
               dx + head.key, stride);
    for (int side = 0; head.positions && side < 2; side++) {
      const Size span = 2 * length - 1;
      std::vector<float> dTable(length * span);
      head.eachDistance(side, [&](Size score, Size cell) { dTable[cell] = dScores[score]; });
      dnnl_sgemm('N', 'N', length, size, span, head.scale, dTable.data(), span, head.positions + side * head.width,
                 2 * head.width, 1, dx + (side ? head.key : head.query), stride);
    }
  }
}
