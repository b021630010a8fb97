// An LSTM over sequences that lie end to end. Inside, rows go step by step with the longest sequence first, so each
// step's rows are one block, and those that go on are the first of the block before.
#include <numeric>

#include "product.h"

static inline float tanhOf(float x) { return 2 * sigmoid(2 * x) - 1; }

struct Steps {
  // Where each step's block starts, and the end.
  std::vector<Size> starts{0};
  // The caller's row for each of ours.
  std::vector<Size> rows;

  // `layout` holds 1 for reading backward, then each sequence's length.
  explicit Steps(const Matrix& layout) {
    const std::vector<Size> lengths(layout.data + 1, layout.data + layout.size());
    std::vector<Size> firsts(lengths.size()), order(lengths.size());
    std::exclusive_scan(lengths.begin(), lengths.end(), firsts.begin(), Size(0));
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](Size a, Size b) { return lengths[a] > lengths[b]; });
    for (Size step = 0; step < lengths[order[0]]; step++) {
      for (Size one : order) {
        if (lengths[one] <= step) break;
        rows.push_back(firsts[one] + (*layout.data ? lengths[one] - 1 - step : step));
      }
      starts.push_back(rows.size());
    }
  }
  Size count() const { return starts.size() - 1; }
  Size size(Size step) const { return step < count() ? starts[step + 1] - starts[step] : 0; }
};

// x, kernel, bias, layout. After the states come what the gradient needs: each row's input beside the state before it,
// the gates (input, candidate, forget, output) and the cells.
OPERATION(Lstm, 4, 4) {
  const Matrix &x = call.in[0], &kernel = call.in[1];
  const Size width = x.columns, size = kernel.columns / 4;
  const Steps steps(call.in[3]);
  const Matrix states = call.out({x.rows, size}), joined = call.out({x.rows, width + size});
  const Matrix gates = call.out({x.rows, 4 * size}), cells = call.out({x.rows, size});
  const Factor weights = Factor(kernel).packed();
  const std::vector<float> zeros(size);
  for (Size step = 0; step < steps.count(); step++) {
    const Size start = steps.starts[step], end = steps.starts[step + 1], back = step ? steps.size(step - 1) : 0;
    for (Size row = start; row < end; row++) {
      std::copy_n(x.row(steps.rows[row]), width, joined.row(row));
      std::copy_n(step ? states.row(steps.rows[row - back]) : zeros.data(), size, joined.row(row) + width);
    }
    multiply(Factor(joined.row(start), end - start, width + size), weights, gates.row(start), call.in[2].data);
    for (Size row = start; row < end; row++) {
      float *enter = gates.row(row), *candidate = enter + size, *keep = candidate + size, *leave = keep + size;
      float *cell = cells.row(row), *state = states.row(steps.rows[row]);
      const float* before = step ? cells.row(row - back) : zeros.data();
      for (Size at = 0; at < size; at++) candidate[at] *= 2;
      for (Size at = 0; at < 4 * size; at++) enter[at] = sigmoid(enter[at]);
#pragma omp simd
      for (Size at = 0; at < size; at++) {
        candidate[at] = 2 * candidate[at] - 1;
        cell[at] = keep[at] * before[at] + enter[at] * candidate[at];
        state[at] = leave[at] * tanhOf(cell[at]);
      }
    }
  }
}

// dy, kernel, the last three outputs of Lstm, layout
OPERATION(LstmGradient, 6, 3) {
  const Matrix &dy = call.in[0], &kernel = call.in[1], &joined = call.in[2], &gates = call.in[3], &cells = call.in[4];
  const Size size = dy.columns, width = joined.columns - size;
  const Steps steps(call.in[5]);
  const Matrix dx = call.out({dy.rows, width});
  const std::unique_ptr<float[]> room(new float[gates.size()]);
  const Matrix dGates(room.get(), gates.shape);
  const Factor weights = Factor(kernel).transposed().packed();
  // From the step after. A sequence that ends at this one still has zeros there.
  std::vector<float> dJoined(steps.size(0) * joined.columns), dCells(steps.size(0) * size), zeros(size);
  for (Size step = steps.count() - 1; step >= 0; step--) {
    const Size start = steps.starts[step], end = steps.starts[step + 1], back = step ? steps.size(step - 1) : 0;
    for (Size row = start; row < end; row++) {
      const float *enter = gates.row(row), *candidate = enter + size, *keep = candidate + size, *leave = keep + size;
      const float *cell = cells.row(row), *before = step ? cells.row(row - back) : zeros.data();
      const float *outer = dy.row(steps.rows[row]), *later = &dJoined[(row - start) * joined.columns + width];
      float *dCell = &dCells[(row - start) * size], *dGate = dGates.row(row);
#pragma omp simd
      for (Size at = 0; at < size; at++) {
        const float dState = outer[at] + later[at], squashed = tanhOf(cell[at]);
        const float inner = dCell[at] + dState * leave[at] * (1 - squashed * squashed);
        dGate[at] = inner * candidate[at] * enter[at] * (1 - enter[at]);
        dGate[size + at] = inner * enter[at] * (1 - candidate[at] * candidate[at]);
        dGate[2 * size + at] = inner * before[at] * keep[at] * (1 - keep[at]);
        dGate[3 * size + at] = dState * squashed * leave[at] * (1 - leave[at]);
        dCell[at] = inner * keep[at];
      }
    }
    multiply(Factor(dGates.row(start), end - start, 4 * size), weights, dJoined.data());
    for (Size row = start; row < end; row++) {
      std::copy_n(&dJoined[(row - start) * joined.columns], width, dx.row(steps.rows[row]));
    }
  }
  multiply(Factor(joined).transposed(), Factor(dGates), call.out(kernel.shape).data);
  sumColumns(dGates, call.out({4 * size}).data);
}
