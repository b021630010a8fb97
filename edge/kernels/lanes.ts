// Arithmetic on the four floats of a vector.

/** Adding this rounds a float to an integer, and leaves that integer in the low bits. */
export const ROUNDER: f32 = 1.5 * 2 ** 23;

export function sumOf(v: v128): f32 {
  const halves = f32x4.add(v, f32x4.shuffle(v, v, 2, 3, 0, 1));
  return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
}

export function greatestOf(v: v128): f32 {
  const halves = f32x4.pmax(v, f32x4.shuffle(v, v, 2, 3, 0, 1));
  return f32x4.extract_lane(f32x4.pmax(halves, f32x4.shuffle(halves, halves, 1, 0, 3, 2)), 0);
}

export function multiplyAdd(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(f32x4.mul(a, b), c);
}

/** V8 would build each constant vector anew at every turn of a loop, which takes longer than loading it. */
const FLOOR_AND_ROUNDER = memory.data<f32>([-60, ROUNDER]);
const SERIES = memory.data<f32>([0.0095701, 0.05591786, 0.24024745, 0.6931218, 0.99999926]);

/** 2^x for x up to 126, within four millionths. It stops at 2^-60, since denormal numbers are slow. */
export function exp2(power: v128): v128 {
  const x = f32x4.pmax(power, v128.load32_splat(FLOOR_AND_ROUNDER));
  const rounder = v128.load32_splat(FLOOR_AND_ROUNDER, 4);
  const whole = f32x4.add(x, rounder);
  const rest = f32x4.sub(x, f32x4.sub(whole, rounder));
  let series = multiplyAdd(rest, v128.load32_splat(SERIES), v128.load32_splat(SERIES, 4));
  series = multiplyAdd(rest, series, v128.load32_splat(SERIES, 8));
  series = multiplyAdd(rest, series, v128.load32_splat(SERIES, 12));
  series = multiplyAdd(rest, series, v128.load32_splat(SERIES, 16));
  return i32x4.add(series, i32x4.shl(whole, 23));
}
