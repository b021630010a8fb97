/**
 * McNemar's exact two-sided p-value, from the counts of pairs on which only the first, or only the second, of two
 * systems is right.
 */
export function mcNemar(onlyFirst: number, onlySecond: number): number {
  const total = onlyFirst + onlySecond;
  // Binomial terms by their logarithms, since 2 ** -total underflows.
  let logTerm = -total * Math.LN2;
  let tail = 0;
  for (let count = 0; count <= Math.min(onlyFirst, onlySecond); count++) {
    tail += Math.exp(logTerm);
    logTerm += Math.log((total - count) / (count + 1));
  }
  return Math.min(1, 2 * tail);
}
