export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

export function unitVector(values: Float32Array): Float32Array {
  const length = Math.hypot(...values) || 1;
  return values.map((value) => value / length);
}

/** A unit vector of another width, with the same dot products as far as that width allows. */
export function inWidth(vector: Float32Array, width: number): Float32Array {
  if (vector.length === width) return vector;
  const folded = new Float32Array(width);
  for (const [at, value] of vector.entries()) folded[at % width] += value;
  return unitVector(folded);
}
