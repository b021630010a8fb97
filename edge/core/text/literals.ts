const LITERAL = /\S*[\d_/\\]\S*/g;

/** Whether two raw texts differ in a literal. */
export function literalsDiffer(a: string, b: string): boolean {
  const literals = (text: string): string => (text.match(LITERAL) ?? []).map((l) => l.replace(/[.,?!]$/, '')).join(' ');
  return literals(a) !== literals(b);
}
