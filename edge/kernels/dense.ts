// A dense layer with int8 weights. WASM's only integer dot product takes 16-bit numbers, so activations are rounded to
// 13 to 16 bits, with a scale for each row, and one product is exact enough.
//
//   rounded rows     [row / 2][input / 8][2 rows][8 inputs]                    i16
//   packed weights   [column / 4][input / 8][2 pairs][8 inputs][2 columns]     u8 around 128, then i8
//
// A 16-bit lane of weights is 256 · odd + even. One shift gives the odd column. The lane is also multiplied as it
// is, and the odd column's share is taken out of the sum afterwards, which is exact although that sum wraps around.
import { greatestOf, multiplyAdd, ROUNDER } from './lanes';

/** Rows that are rounded at a time, so that they stay in the cache while the weights pass. */
const BLOCK: usize = 64;

/** For each row: its scale in every lane, and then what the even columns' zero of 128 adds to their sums. */
const ROW_FACTS = memory.data(i32(BLOCK) * 32, 16);

/** Rearranges a kernel [inputs, columns] of u8 around 128 where it lies. `work` has room for a copy. */
export function pack(weights: usize, inputs: usize, columns: usize, work: usize): void {
  memory.copy(work, weights, inputs * columns);
  for (let input: usize = 0; input < inputs; input++) {
    let to = weights + (input >> 3) * 32 + (input & 7) * 2;
    for (const end = work + columns; work < end; work += 4, to += inputs * 4) {
      const four = load<u32>(work) ^ 0x80008000;
      store<u16>(to, four);
      store<u16>(to, four >> 16, 16);
    }
  }
}

function roundRow(x: usize, inputs: usize, to: usize, facts: usize): void {
  const end = x + inputs * 4;
  let top = f32x4.splat(1e-20);
  for (let at = x; at < end; at += 32) {
    top = f32x4.pmax(top, f32x4.pmax(f32x4.abs(v128.load(at)), f32x4.abs(v128.load(at, 16))));
  }
  // As many levels as leave every column's sum within 32 bits.
  const scale = greatestOf(top) / f32(min<usize>(32767, (1 << 24) / inputs));
  const factor = f32x4.splat(1 / scale);
  const rounder = f32x4.splat(ROUNDER);
  let total = i32x4.splat(0);
  for (; x < end; x += 32, to += 32) {
    const low = i32x4.sub(multiplyAdd(v128.load(x), factor, rounder), rounder);
    const high = i32x4.sub(multiplyAdd(v128.load(x, 16), factor, rounder), rounder);
    v128.store(to, i16x8.narrow_i32x4_s(low, high));
    total = i32x4.add(total, i32x4.add(low, high));
  }
  v128.store(facts, f32x4.splat(scale));
  v128.store(facts, i32x4.shl(totals(total, i32x4.splat(0), total, i32x4.splat(0)), 7), 16);
}

/** The sum of each vector's lanes. */
function totals(a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = i32x4.add(i32x4.shuffle(a, b, 0, 4, 1, 5), i32x4.shuffle(a, b, 2, 6, 3, 7));
  const cd = i32x4.add(i32x4.shuffle(c, d, 0, 4, 1, 5), i32x4.shuffle(c, d, 2, 6, 3, 7));
  return i32x4.add(i64x2.shuffle(ab, cd, 0, 2), i64x2.shuffle(ab, cd, 1, 3));
}

/** One row's four columns, from the sums of [both, odd, both, odd]. */
function columnsOf(sums: v128, facts: usize): v128 {
  const odd = i32x4.shl(i64x2.shr_u(sums, 32), 8);
  return f32x4.mul(f32x4.convert_i32x4_s(i32x4.sub(i32x4.sub(sums, odd), v128.load(facts, 16))), v128.load(facts));
}

function addDot(sum: v128, a: v128, b: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(a, b));
}

/** Four columns of every row. */
function panel(
  x: usize,
  rows: usize,
  inputs: usize,
  weights: usize,
  scales: usize,
  bias: usize,
  out: usize,
  stride: usize,
): void {
  const end = weights + inputs * 4;
  for (let facts = ROW_FACTS; facts < ROW_FACTS + rows * 32; facts += 64, out += 2 * stride) {
    let upper0 = i32x4.splat(0);
    let upper1 = upper0;
    let upper2 = upper0;
    let upper3 = upper0;
    let lower0 = upper0;
    let lower1 = upper0;
    let lower2 = upper0;
    let lower3 = upper0;
    let w = weights;
    do {
      const upper = v128.load(x);
      const lower = v128.load(x, 16);
      const first = v128.load(w);
      const second = v128.load(w, 16);
      upper0 = addDot(upper0, upper, first);
      lower0 = addDot(lower0, lower, first);
      const firstOdd = i16x8.shr_s(first, 8);
      upper1 = addDot(upper1, upper, firstOdd);
      lower1 = addDot(lower1, lower, firstOdd);
      upper2 = addDot(upper2, upper, second);
      lower2 = addDot(lower2, lower, second);
      const secondOdd = i16x8.shr_s(second, 8);
      upper3 = addDot(upper3, upper, secondOdd);
      lower3 = addDot(lower3, lower, secondOdd);
      x += 32;
      w += 32;
    } while (w !== end);
    const upper = inline.always(columnsOf(inline.always(totals(upper0, upper1, upper2, upper3)), facts));
    const lower = inline.always(columnsOf(inline.always(totals(lower0, lower1, lower2, lower3)), facts + 32));
    v128.store(out, multiplyAdd(upper, v128.load(scales), v128.load(bias)));
    v128.store(out + stride, multiplyAdd(lower, v128.load(scales), v128.load(bias)));
  }
}

/** out = x · weights · scales + bias. `stride` is the bytes of a row of `out`, and `work` holds 64 rounded rows. */
export function dense(
  x: usize,
  rows: usize,
  inputs: usize,
  weights: usize,
  scales: usize,
  bias: usize,
  columns: usize,
  out: usize,
  stride: usize,
  work: usize,
): void {
  for (let first: usize = 0; first < rows; first += BLOCK) {
    const count = min(BLOCK, rows - first);
    for (let row: usize = 0; row < count; row++) {
      roundRow(
        x + (first + row) * inputs * 4,
        inputs,
        work + (row >> 1) * inputs * 4 + (row & 1) * 16,
        ROW_FACTS + row * 32,
      );
    }
    for (let at: usize = 0; at < columns * 4; at += 16) {
      panel(
        work,
        count,
        inputs,
        weights + (at >> 2) * inputs,
        scales + at,
        bias + at,
        out + first * stride + at,
        stride,
      );
    }
  }
}
