// Self-attention over one sequence, with DeBERTa's two relative-position terms where a layer has them.
import { floatProduct } from './float-product';
import { exp2, greatestOf, sumOf } from './lanes';

/** Four rows of four floats, as the columns of four rows that lie `pitch` bytes apart. */
function storeTransposed(to: usize, pitch: usize, a: v128, b: v128, c: v128, d: v128): void {
  const lowAb = f32x4.shuffle(a, b, 0, 4, 1, 5);
  const lowCd = f32x4.shuffle(c, d, 0, 4, 1, 5);
  const highAb = f32x4.shuffle(a, b, 2, 6, 3, 7);
  const highCd = f32x4.shuffle(c, d, 2, 6, 3, 7);
  v128.store(to, f64x2.shuffle(lowAb, lowCd, 0, 2));
  v128.store(to + pitch, f64x2.shuffle(lowAb, lowCd, 1, 3));
  v128.store(to + 2 * pitch, f64x2.shuffle(highAb, highCd, 0, 2));
  v128.store(to + 3 * pitch, f64x2.shuffle(highAb, highCd, 1, 3));
}

/** `count` rows of `size` floats, rounded up to four rows, become `size` rows. */
function transpose(from: usize, stride: usize, count: usize, size: usize, to: usize, pitch: usize): void {
  for (let row: usize = 0; row < count; row += 4, from += 4 * stride, to += 16) {
    for (let at = from, out = to; at < from + size * 4; at += 16, out += 4 * pitch) {
      const far = at + 2 * stride;
      inline.always(
        storeTransposed(out, pitch, v128.load(at), v128.load(at + stride), v128.load(far), v128.load(far + stride)),
      );
    }
  }
}

/** One head of a position table, which is u8 around 128, as floats. Its rows are those that `buckets` lists. */
function lookUp(
  table: usize,
  scales: usize,
  stride: usize,
  buckets: usize,
  step: isize,
  count: usize,
  size: usize,
  to: usize,
): void {
  for (let index: usize = 0; index < count; index++, buckets += step) {
    const row = usize(load<i32>(buckets));
    const scale = v128.load32_splat(scales + row * 4);
    for (let at = table + row * stride, end = at + size; at < end; at += 8, to += 32) {
      const levels = i16x8.sub(v128.load8x8_u(at), i16x8.splat(128));
      v128.store(to, f32x4.mul(f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(levels)), scale));
      v128.store(to, f32x4.mul(f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_s(levels)), scale), 16);
    }
  }
}

function softmax(scores: usize, length: usize, scale: f32): void {
  const end = scores + length * 4;
  v128.store(end, f32x4.splat(-1e30));
  let top = f32x4.splat(-1e30);
  for (let at = scores; at < end; at += 16) top = f32x4.pmax(top, v128.load(at));
  top = f32x4.splat(greatestOf(top));
  const factor = f32x4.splat(scale * f32(Math.LOG2E));
  let total = f32x4.splat(0);
  for (let at = scores; at < end; at += 16) {
    const weight = inline.always(exp2(f32x4.mul(f32x4.sub(v128.load(at), top), factor)));
    v128.store(at, weight);
    total = f32x4.add(total, weight);
  }
  const share = f32x4.splat(1 / sumOf(total));
  for (let at = scores; at < end; at += 16) v128.store(at, f32x4.mul(v128.load(at), share));
}

/**
 * From `length` rows of [queries, keys, values] to the first `wanted` rows of `out`. `buckets` points at the row number
 * for a distance of zero, with its neighbours on both sides, or is 0 without position tables.
 * `work` holds `size + 4` rows of `length + 32` floats, and with the tables `length + 7 · size + 8`. These heads may be
 * only some of a layer's: a row of `out` or of a table has `inner` numbers.
 */
export function attend(
  qkv: usize,
  length: usize,
  wanted: usize,
  heads: usize,
  size: usize,
  inner: usize,
  out: usize,
  work: usize,
  buckets: usize,
  positionKeys: usize,
  keyScales: usize,
  positionQueries: usize,
  queryScales: usize,
): void {
  const width = heads * size;
  const stride = width * 12;
  const pitch = ((length + 3) & ~3) * 4 + 80;
  const scores = work;
  const byQuery = scores + 2 * pitch;
  const keys = byQuery + 2 * pitch;
  const farKeys = keys + size * pitch;
  const farQueries = farKeys + 2 * size * pitch;
  const byKey = farQueries + 2 * size * pitch;
  const terms: f32 = buckets ? 3 : 1;
  const scale = f32(1) / sqrt<f32>(terms * f32(size));

  for (let head: usize = 0; head < width; head += size) {
    const query = qkv + head * 4;
    const key = query + width * 4;
    transpose(key, stride, length, size, keys, pitch);
    if (buckets) {
      // Columns are ordered so that each token meets a run of them, which begins one earlier for the next token.
      const farthest = (length - 1) * 4;
      const distances = length * 2 - 1;
      lookUp(positionKeys + head, keyScales, inner, buckets + farthest, -4, distances, size, byKey);
      transpose(byKey, size * 4, distances, size, farKeys, 2 * pitch);
      lookUp(positionQueries + head, queryScales, inner, buckets - farthest, 4, distances, size, byKey);
      transpose(byKey, size * 4, distances, size, farQueries, 2 * pitch);
      for (let row: usize = 0; row < length; row += 2) {
        floatProduct(
          key + row * stride,
          stride,
          farQueries + (length - 2 - row) * 4,
          2 * pitch,
          size,
          wanted + 1,
          byKey + row * pitch,
          pitch + 4,
        );
      }
    }
    for (let row: usize = 0; row < wanted; row += 2) {
      floatProduct(query + row * stride, stride, keys, pitch, size, length, scores, pitch);
      if (buckets) {
        floatProduct(
          query + row * stride,
          stride,
          farKeys + (length - 2 - row) * 4,
          2 * pitch,
          size,
          length + 1,
          byQuery,
          pitch + 4,
        );
        addPositions(scores, byQuery + 4, byKey + 4 + row * 4, length, pitch);
        addPositions(scores + pitch, byQuery + 4 + pitch, byKey + 8 + row * 4, length, pitch);
      }
      softmax(scores, length, scale);
      softmax(scores + pitch, length, scale);
      floatProduct(scores, pitch, key + width * 4, stride, length, size, out + (row * inner + head) * 4, inner * 4);
    }
  }
}

/** Adds a row and a column to a row of scores. */
function addPositions(scores: usize, row: usize, column: usize, length: usize, pitch: usize): void {
  for (let at: usize = 0; at < length * 4; at += 4, column += pitch) {
    store<f32>(scores + at, load<f32>(scores + at) + load<f32>(row + at) + load<f32>(column));
  }
}
