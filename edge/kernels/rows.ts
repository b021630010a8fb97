// What a layer does to each row alone.
import { exp2, multiplyAdd, sumOf } from './lanes';

/** x = LayerNorm(x + added) */
export function addAndNorm(
  x: usize,
  added: usize,
  rows: usize,
  width: usize,
  gain: usize,
  bias: usize,
  epsilon: f32,
): void {
  const bytes = width * 4;
  for (const end = x + rows * bytes; x < end; x += bytes, added += bytes) {
    let total = f32x4.splat(0);
    for (let at: usize = 0; at < bytes; at += 16) {
      const sum = f32x4.add(v128.load(x + at), v128.load(added + at));
      v128.store(x + at, sum);
      total = f32x4.add(total, sum);
    }
    const mean = f32x4.splat(sumOf(total) / f32(width));
    let squares = f32x4.splat(0);
    for (let at: usize = 0; at < bytes; at += 16) {
      const centred = f32x4.sub(v128.load(x + at), mean);
      squares = multiplyAdd(centred, centred, squares);
    }
    const factor = f32x4.splat(1 / sqrt<f32>(sumOf(squares) / f32(width) + epsilon));
    for (let at: usize = 0; at < bytes; at += 16) {
      const standard = f32x4.mul(f32x4.sub(v128.load(x + at), mean), factor);
      v128.store(x + at, multiplyAdd(standard, v128.load(gain + at), v128.load(bias + at)));
    }
  }
}

/**
 * x / (1 + 2^(x · p(x²))). A linear p gives GELU's tanh form, and a quadratic one comes within 0.00003 of its erf form.
 * The quadratic turns back, so x is held to where the result still changes.
 */
export function gelu(x: usize, count: usize, approximate: bool): void {
  const p0 = f32x4.splat(approximate ? -2.3022082 : -2.3011213);
  const p1 = f32x4.splat(approximate ? -0.10294324 : -0.10677572);
  const p2 = f32x4.splat(approximate ? 0 : 0.001014263);
  for (const end = x + count * 4; x < end; x += 16) {
    const value = v128.load(x);
    const held = f32x4.pmin(f32x4.pmax(value, f32x4.splat(-8)), f32x4.splat(8));
    const square = f32x4.mul(held, held);
    const power = f32x4.mul(held, multiplyAdd(multiplyAdd(p2, square, p1), square, p0));
    v128.store(x, f32x4.div(value, f32x4.add(f32x4.splat(1), inline.always(exp2(power)))));
  }
}
