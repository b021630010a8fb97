/** Cuts a list into parts, each of which ends with the item that brings its weight to `enough`. */
export function partsByWeight<T>(items: readonly T[], enough: number, weightOf: (item: T) => number): T[][] {
  const parts: T[][] = [];
  let weight = Infinity;
  for (const item of items) {
    if (weight >= enough) {
      parts.push([]);
      weight = 0;
    }
    parts[parts.length - 1].push(item);
    weight += weightOf(item);
  }
  return parts;
}
