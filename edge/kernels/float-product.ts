import { multiplyAdd } from './lanes';

/**
 * Two rows of `a` times `b` [depth, columns], into two rows of `out`. Columns are rounded up to a multiple of 16.
 * A stride is the bytes from one row to the next.
 */
export function floatProduct(
  a: usize,
  aStride: usize,
  b: usize,
  bStride: usize,
  depth: usize,
  columns: usize,
  out: usize,
  outStride: usize,
): void {
  for (let column: usize = 0; column < columns * 4; column += 64) {
    let upper0 = f32x4.splat(0);
    let upper1 = upper0;
    let upper2 = upper0;
    let upper3 = upper0;
    let lower0 = upper0;
    let lower1 = upper0;
    let lower2 = upper0;
    let lower3 = upper0;
    for (let left = a, right = b + column; left < a + depth * 4; left += 4, right += bStride) {
      const upper = v128.load32_splat(left);
      const lower = v128.load32_splat(left + aStride);
      let four = v128.load(right);
      upper0 = multiplyAdd(upper, four, upper0);
      lower0 = multiplyAdd(lower, four, lower0);
      four = v128.load(right, 16);
      upper1 = multiplyAdd(upper, four, upper1);
      lower1 = multiplyAdd(lower, four, lower1);
      four = v128.load(right, 32);
      upper2 = multiplyAdd(upper, four, upper2);
      lower2 = multiplyAdd(lower, four, lower2);
      four = v128.load(right, 48);
      upper3 = multiplyAdd(upper, four, upper3);
      lower3 = multiplyAdd(lower, four, lower3);
    }
    storeFour(out + column, upper0, upper1, upper2, upper3);
    storeFour(out + column + outStride, lower0, lower1, lower2, lower3);
  }
}

function storeFour(to: usize, a: v128, b: v128, c: v128, d: v128): void {
  v128.store(to, a);
  v128.store(to, b, 16);
  v128.store(to, c, 32);
  v128.store(to, d, 48);
}
