// BiMPM's matching, which ../models/matching.ts has in stock operations.
#include <numeric>

#include "kernel.h"

constexpr float LEAST = 1e-12f;

static inline float dot(const float* a, const float* b, Size size) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (Size at = 0; at < size; at++) sum += a[at] * b[at];
  return sum;
}

static inline void addScaled(float* __restrict to, const float* from, float scale, Size size) {
  for (Size at = 0; at < size; at++) to[at] += scale * from[at];
}

static Matrix zeroed(const Matrix& matrix) {
  std::fill_n(matrix.data, matrix.size(), 0);
  return matrix;
}

// Sixteen floats, at any address.
constexpr Size LANES = 16;
typedef float Lanes __attribute__((vector_size(4 * LANES), aligned(4)));

// A row, followed by zeros up to a whole number of Lanes.
struct Padded {
  std::vector<float> values;

  explicit Padded(Size size) : values((size + LANES - 1) / LANES * LANES) {}
  Size count() const { return values.size() / LANES; }
  Lanes* lanes() { return reinterpret_cast<Lanes*>(values.data()); }
};

// v1, v2, perspectives. After the cosines come, for the gradient, each weighted v1 · v2, v1 · v1 and v2 · v2.
OPERATION(Perspectives, 3, 4) {
  const Matrix &left = call.in[0], &right = call.in[1], &weights = call.in[2];
  const Size size = left.columns, count = weights.rows;
  const Matrix cosines = call.out(left.withColumns(count));
  const Matrix boths = call.out(cosines.shape), lefts = call.out(cosines.shape), rights = call.out(cosines.shape);
  std::vector<Padded> squares(size, Padded(count));
  for (Size at = 0; at < size; at++) {
    for (Size one = 0; one < count; one++) squares[at].values[one] = weights.row(one)[at] * weights.row(one)[at];
  }
  for (Size row = 0; row < left.rows; row++) {
    const float *a = left.row(row), *b = right.row(row);
    for (Size first = 0; first < count; first += LANES) {
      Lanes ab = {}, aa = {}, bb = {};
      for (Size at = 0; at < size; at++) {
        const Lanes square = squares[at].lanes()[first / LANES], byA = square * a[at];
        ab += byA * b[at], aa += byA * a[at], bb += square * (b[at] * b[at]);
      }
      for (Size one = first; one < std::min(count, first + LANES); one++) {
        const Size lane = one - first;
        cosines.row(row)[one] = ab[lane] / std::sqrt(aa[lane] * bb[lane] + LEAST);
        boths.row(row)[one] = ab[lane], lefts.row(row)[one] = aa[lane], rights.row(row)[one] = bb[lane];
      }
    }
  }
}

// dy, the inputs and the last three outputs of Perspectives
OPERATION(PerspectivesGradient, 7, 3) {
  const Matrix &dy = call.in[0], &left = call.in[1], &right = call.in[2], &weights = call.in[3];
  const Matrix dLeft = call.out(left.shape), dRight = call.out(left.shape), dWeights = call.out(weights.shape);
  const Size size = left.columns, count = weights.rows;
  Padded a(size), b(size), da(size), db(size);
  std::vector<Padded> squares(count, a), dSquares(count, a);
  for (Size one = 0; one < count; one++) {
    for (Size at = 0; at < size; at++) squares[one].values[at] = weights.row(one)[at] * weights.row(one)[at];
  }
  std::vector<float> dAb(count), dAa(count), dBb(count);
  for (Size row = 0; row < left.rows; row++) {
    const float *ab = call.in[4].row(row), *aa = call.in[5].row(row), *bb = call.in[6].row(row), *outer = dy.row(row);
#pragma omp simd
    for (Size one = 0; one < count; one++) {
      const float inverse = 1 / (aa[one] * bb[one] + LEAST);
      dAb[one] = outer[one] * std::sqrt(inverse);
      const float along = -0.5f * dAb[one] * ab[one] * inverse;
      dAa[one] = along * bb[one], dBb[one] = along * aa[one];
    }
    std::copy_n(left.row(row), size, a.values.data());
    std::copy_n(right.row(row), size, b.values.data());
    for (Size at = 0; at < a.count(); at++) {
      const Lanes x = a.lanes()[at], y = b.lanes()[at], xy = x * y, xx = x * x, yy = y * y;
      Lanes byAb = {}, byAa = {}, byBb = {};
      for (Size one = 0; one < count; one++) {
        const Lanes square = squares[one].lanes()[at];
        byAb += square * dAb[one], byAa += square * dAa[one], byBb += square * dBb[one];
        dSquares[one].lanes()[at] += xy * dAb[one] + xx * dAa[one] + yy * dBb[one];
      }
      da.lanes()[at] = byAb * y + 2 * byAa * x, db.lanes()[at] = byAb * x + 2 * byBb * y;
    }
    std::copy_n(da.values.data(), size, dLeft.row(row));
    std::copy_n(db.values.data(), size, dRight.row(row));
  }
  for (Size one = 0; one < count; one++) {
    for (Size at = 0; at < size; at++) dWeights.row(one)[at] = 2 * weights.row(one)[at] * dSquares[one].values[at];
  }
}

// A row, and how it stands to the rows of the other text of its pair.
struct View {
  Size row, first, closest;
  std::vector<float> cosines;
  float sign;
};

// `lengths` has every pair's first text, then every pair's second. `inverses` gets that of each row's length.
template <typename Visit>
static void eachView(const Matrix& x, const Matrix& lengths, std::vector<float>& inverses, Visit visit) {
  const Size texts = lengths.size(), size = x.columns;
  std::vector<Size> starts(texts + 1);
  for (Size text = 0; text < texts; text++) starts[text + 1] = starts[text] + Size(lengths.data[text]);
  for (Size row = 0; row < x.rows; row++) inverses.push_back(1 / std::sqrt(dot(x.row(row), x.row(row), size) + LEAST));
  View view;
  for (Size text = 0; text < texts; text++) {
    const Size other = (text + texts / 2) % texts;
    view.first = starts[other];
    for (view.row = starts[text]; view.row < starts[text + 1]; view.row++) {
      auto& cosines = view.cosines;
      cosines.clear();
      for (Size row = view.first; row < starts[other + 1]; row++) {
        cosines.push_back(dot(x.row(view.row), x.row(row), size) * inverses[view.row] * inverses[row]);
      }
      const float sum = std::accumulate(cosines.begin(), cosines.end(), 0.f);
      view.sign = (sum > 0) - (sum < 0);
      view.closest = view.first + (std::max_element(cosines.begin(), cosines.end()) - cosines.begin());
      visit(view);
    }
  }
}

// x, lengths. Below each other: for every row the other text's weighted sum, then for every row its closest there.
OPERATION(Counterparts, 2, 1) {
  const Matrix &x = call.in[0], y = zeroed(call.out({2 * x.rows, x.columns}));
  std::vector<float> inverses;
  eachView(x, call.in[1], inverses, [&](const View& view) {
    for (size_t at = 0; at < view.cosines.size(); at++) {
      addScaled(y.row(view.row), x.row(view.first + at), view.sign * view.cosines[at], x.columns);
    }
    std::copy_n(x.row(view.closest), x.columns, y.row(x.rows + view.row));
  });
}

// dy, x, lengths
OPERATION(CounterpartsGradient, 3, 1) {
  const Matrix &dy = call.in[0], &x = call.in[1], dx = zeroed(call.out(x.shape));
  const Size size = x.columns;
  // What the cosines' gradients add along each row itself, through its length.
  std::vector<float> inverses, along(x.rows);
  eachView(x, call.in[2], inverses, [&](const View& view) {
    const Size row = view.row;
    for (size_t at = 0; at < view.cosines.size(); at++) {
      const Size other = view.first + at;
      const float cosine = view.cosines[at], dCosine = view.sign * dot(dy.row(row), x.row(other), size);
      const float dProduct = dCosine * inverses[row] * inverses[other];
      addScaled(dx.row(other), dy.row(row), view.sign * cosine, size);
      addScaled(dx.row(other), x.row(row), dProduct, size);
      addScaled(dx.row(row), x.row(other), dProduct, size);
      along[row] += dCosine * cosine, along[other] += dCosine * cosine;
    }
    addScaled(dx.row(view.closest), dy.row(x.rows + row), 1, size);
  });
  for (Size row = 0; row < x.rows; row++) addScaled(dx.row(row), x.row(row), -along[row] * inverses[row] * inverses[row], size);
}
