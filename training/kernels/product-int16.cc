// Products in 16-bit integers. Each row of the left factor and each column of the right one is scaled to a length just
// under 2^15, so no value and, by Cauchy and Schwarz, no sum can overflow. The error is smaller than bfloat16's.
#include "product.h"
#ifdef INTEGER_PRODUCTS
#include <immintrin.h>

constexpr float LENGTH = 32700, LEAST_SQUARE = 1e-36f;
// Lines in a panel, pairs of values that two panels keep in the first cache, and bytes that stay in the second.
constexpr Size PANEL = 16, CHUNK = 128, BLOCK_BYTES = 192 << 10;
// The lines of the left factor and of the right one whose sums fit in registers together.
#ifdef __AVX512VNNI__
constexpr Size STRIP = 8, WIDE = 2 * PANEL;
#else
constexpr Size STRIP = 4, WIDE = PANEL;
#endif

static Size wholeParts(Size count, Size part) { return (count + part - 1) / part; }
static float stepOf(float squares) { return std::sqrt(squares + LEAST_SQUARE) / LENGTH; }
static __m256i rounded(__m256 values, __m256 scale) { return _mm256_cvtps_epi32(_mm256_mul_ps(values, scale)); }

// `count` lines of `depth` values, as [panel][pair of values][line], with zeros for padding.
struct Lines {
  Size count, depth, pairs, panels;
  // What one unit stands for in each line.
  std::vector<float> steps;
  std::unique_ptr<int32_t, decltype(&std::free)> cells;

  Lines(const float* values, Size count, Size depth, bool areRows)
      : count(count), depth(depth), pairs(wholeParts(depth, 2)), panels(wholeParts(count, WIDE) * WIDE / PANEL),
        steps(panels * PANEL), cells(static_cast<int32_t*>(std::aligned_alloc(64, 64 * (panels * pairs + 1))), std::free) {
    if (!cells) throw std::bad_alloc();
    areRows ? fromRows(values) : fromColumns(values);
  }
  int32_t* panel(Size index) const { return cells.get() + index * pairs * PANEL; }

 private:
  void fromRows(const float* values) {
#pragma omp parallel for if (count * depth > 65536)
    for (Size index = 0; index < panels; index++) {
      std::vector<int32_t> rows(PANEL * pairs);
      for (Size line = index * PANEL; line < std::min(count, (index + 1) * PANEL); line++) {
        const float* row = values + line * depth;
        float squares = 0;
        for (Size at = 0; at < depth; at++) squares += row[at] * row[at];
        const float scale = 1 / (steps[line] = stepOf(squares));
        using Half __attribute__((may_alias)) = int16_t;
        Half* __restrict to = reinterpret_cast<Half*>(rows.data() + line % PANEL * pairs);
        for (Size at = 0; at < depth; at++) to[at] = int32_t(row[at] * scale + std::copysign(0.5f, row[at]));
      }
      int32_t* __restrict to = panel(index);
      for (Size pair = 0; pair < pairs; pair++) {
        for (Size line = 0; line < PANEL; line++) to[pair * PANEL + line] = rows[line * pairs + pair];
      }
    }
  }

  void fromColumns(const float* values) {
    float* __restrict squares = steps.data();
    for (const float* row = values; row < values + depth * count; row += count) {
      for (Size line = 0; line < count; line++) squares[line] += row[line] * row[line];
    }
    std::vector<float> scales(steps.size());
    for (Size line = 0; line < count; line++) scales[line] = 1 / (steps[line] = stepOf(steps[line]));
    const auto eight = [&](Size row, Size line) {
      if (row >= depth) return _mm256_setzero_si256();
      const float* from = values + row * count + line;
      const __m256i live = _mm256_cmpgt_epi32(_mm256_set1_epi32(count - line), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
      return rounded(line + 8 <= count ? _mm256_loadu_ps(from) : _mm256_maskload_ps(from, live),
                     _mm256_loadu_ps(&scales[line]));
    };
#pragma omp parallel for if (count * depth > 65536)
    for (Size first = 0; first < pairs; first += 4) {
      for (Size line = 0; line < panels * PANEL; line += 8) {
        for (Size pair = first; pair < std::min(pairs, first + 4); pair++) {
          const __m256i both = _mm256_blend_epi16(eight(2 * pair, line), _mm256_slli_epi32(eight(2 * pair + 1, line), 16), 0xaa);
          _mm256_store_si256(reinterpret_cast<__m256i*>(panel(line / PANEL) + pair * PANEL + line % PANEL), both);
        }
      }
    }
  }
};

struct Factor::Data {
  const float* values;
  Size rows, columns;
  bool isTransposed;
  std::shared_ptr<const Lines> packed;

  std::shared_ptr<const Lines> asLeft() const { return std::make_shared<Lines>(values, rows, columns, !isTransposed); }
  std::shared_ptr<const Lines> asRight() const {
    return packed ? packed : std::make_shared<Lines>(values, columns, rows, isTransposed);
  }
};

Factor::Factor(const float* values, Size rows, Size columns)
    : data(std::make_shared<Data>(Data{values, rows, columns, false})) {}

Factor Factor::transposed() const {
  return Factor(std::make_shared<Data>(Data{data->values, data->columns, data->rows, !data->isTransposed}));
}

Factor Factor::packed() const {
  return Factor(std::make_shared<Data>(Data{data->values, data->rows, data->columns, data->isTransposed, data->asRight()}));
}

// `addProducts` adds the products of STRIP lines of `a` with the WIDE lines of `b` to `sums`. A second panel of `b` lies
// `next` cells on.
#ifdef __AVX512VNNI__
// Each line's sums have names, since the compiler would keep an array of this size in memory.
#define EACH_LINE(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7)
#define LOAD(line) __m512i low##line = _mm512_load_si512(sums[line]), high##line = _mm512_load_si512(sums[line] + PANEL);
#define ADD(line) \
  asm("vpdpwssd %2, %3, %0; vpdpwssd %2, %4, %1" : "+&v"(low##line), "+v"(high##line) : "v"(_mm512_set1_epi32(a[line])), "v"(low), "v"(high));
#define STORE(line) _mm512_store_si512(sums[line], low##line), _mm512_store_si512(sums[line] + PANEL, high##line);
static inline void addProducts(const int32_t* a, const int32_t* b, Size next, Size pairs, int32_t (*sums)[WIDE]) {
  EACH_LINE(LOAD)
#pragma GCC unroll 2
  for (const int32_t* end = a + pairs * PANEL; a < end; a += PANEL, b += PANEL) {
    const __m512i low = _mm512_load_si512(b), high = _mm512_load_si512(b + next);
    EACH_LINE(ADD)
  }
  EACH_LINE(STORE)
}
#else
static inline void addProducts(const int32_t* a, const int32_t* b, Size, Size pairs, int32_t (*cells)[WIDE]) {
  __m256i held[8], *__restrict sums = reinterpret_cast<__m256i*>(cells);
#pragma GCC unroll 8
  for (int at = 0; at < 8; at++) held[at] = sums[at];
#pragma GCC unroll 4
  for (Size at = 0; at < pairs * PANEL; at += PANEL) {
    const __m256i* right = reinterpret_cast<const __m256i*>(b + at);
    const __m256i low = right[0], high = right[1];
#pragma GCC unroll 4
    for (int line = 0; line < 4; line++) {
      __m256i left = _mm256_set1_epi32(a[at + line]), product;
      // Left to itself, the compiler reorders the sums until they no longer fit in registers.
      asm("vpmaddwd %4, %3, %2; vpmaddwd %5, %3, %3; vpaddd %2, %0, %0; vpaddd %3, %1, %1"
          : "+x"(held[2 * line]), "+x"(held[2 * line + 1]), "=&x"(product), "+x"(left)
          : "x"(low), "x"(high));
    }
  }
#pragma GCC unroll 8
  for (int at = 0; at < 8; at++) sums[at] = held[at];
}
#endif

static void multiplyPanels(const Lines& a, Size row, const Lines& b, Size column, float* result, const float* bias) {
  const Size rows = std::min(PANEL, a.count - row), columns = std::min(WIDE, b.count - column);
  alignas(64) int32_t sums[PANEL][WIDE] = {};
  for (Size line = 0; line < rows; line++) {
    for (Size at = 0; at < WIDE; at += PANEL) __builtin_prefetch(result + (row + line) * b.count + column + at, 1, 2);
  }
  for (Size first = 0; first < a.pairs; first += CHUNK) {
    for (Size line = 0; line < rows; line += STRIP) {
      addProducts(a.panel(row / PANEL) + first * PANEL + line, b.panel(column / PANEL) + first * PANEL,
                  b.pairs * PANEL, std::min(CHUNK, a.pairs - first), sums + line);
    }
  }
  static const float zeros[WIDE] = {};
  const float* shifts = bias ? bias + column : zeros;
  for (Size line = 0; line < rows; line++) {
    float* __restrict to = result + (row + line) * b.count + column;
    const float step = a.steps[row + line], *steps = &b.steps[column];
    const auto write = [&](Size count) {
#pragma omp simd
      for (Size at = 0; at < count; at++) to[at] = sums[line][at] * step * steps[at] + shifts[at];
    };
    columns == WIDE ? write(WIDE) : write(columns);
  }
}

void multiply(const Factor& left, const Factor& right, float* result, const float* bias) {
  const auto a = left.data->asLeft(), b = right.data->asRight();
  const Size block = WIDE * wholeParts(BLOCK_BYTES, 4 * WIDE * (a->pairs + 1)), rows = a->count, columns = b->count;
#pragma omp parallel for collapse(2) schedule(guided) if (rows * columns * a->depth > 1 << 22)
  for (Size first = 0; first < columns; first += block) {
    for (Size row = 0; row < rows; row += PANEL) {
      for (Size column = first; column < std::min(columns, first + block); column += WIDE) {
        multiplyPanels(*a, row, *b, column, result, bias);
      }
    }
  }
}
#endif
