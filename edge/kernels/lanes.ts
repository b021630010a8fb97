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

/** 2^x for x up to 126, within four millionths. It stops at 2^-60, since denormal numbers are slow. */
export function exp2(power: v128): v128 {
  const x = f32x4.pmax(power, f32x4.splat(-60));
  const whole = f32x4.add(x, f32x4.splat(ROUNDER));
  const rest = f32x4.sub(x, f32x4.sub(whole, f32x4.splat(ROUNDER)));
  let series = multiplyAdd(rest, f32x4.splat(0.0095701), f32x4.splat(0.05591786));
  series = multiplyAdd(rest, series, f32x4.splat(0.24024745));
  series = multiplyAdd(rest, series, f32x4.splat(0.6931218));
  series = multiplyAdd(rest, series, f32x4.splat(0.99999926));
  return i32x4.add(series, i32x4.shl(whole, 23));
}
