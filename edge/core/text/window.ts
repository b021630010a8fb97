/** Shared tokens kept on each side of a difference, so that it is read in its sentence. */
const CONTEXT = 16;

/** What a model reads of two token sequences. */
export interface Window<Token> {
  a: Token[];
  b: Token[];
  truncated: boolean;
  /** Whether the sequences also differ outside the window. */
  hidesDifference: boolean;
}

/**
 * Fits two sequences into `budget` tokens together. A longer pair first loses the beginning and the end that both
 * share, then the tail of the longer one. Swapping the sequences swaps the result.
 */
export function fitWindow<Token>(a: Token[], b: Token[], budget: number): Window<Token> {
  if (a.length + b.length <= budget) return { a, b, truncated: false, hidesDifference: false };

  const shorter = Math.min(a.length, b.length);
  let start = 0;
  while (start < shorter && a[start] === b[start]) start++;
  let end = 0;
  while (end < shorter - start && a[a.length - 1 - end] === b[b.length - 1 - end]) end++;

  const spare = budget - (a.length + b.length - 2 * (start + end));
  // Even with no room to spare, a text that is wholly shared keeps a token or two rather than become empty.
  const context = Math.min(CONTEXT, Math.max(start + end === shorter ? 1 : 0, Math.floor(spare / 4)));
  const [from, dropped] = [Math.max(0, start - context), Math.max(0, end - context)];
  const [toA, toB] = [a.length - dropped, b.length - dropped];

  const cut = from + Math.max(Math.floor(budget / 2), budget - (Math.min(toA, toB) - from));
  return {
    a: a.slice(from, Math.min(toA, cut)),
    b: b.slice(from, Math.min(toB, cut)),
    truncated: true,
    hidesDifference:
      Math.max(toA, toB) > cut && (toA !== toB || a.slice(cut, toA).some((token, at) => token !== b[cut + at])),
  };
}
