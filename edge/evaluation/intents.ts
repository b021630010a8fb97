// How well intents were found, where "not covered" can be the right answer.

/** A message's true intent, or null when it is out of scope, beside the likeliest one and its confidence. */
export interface Answered {
  label: string | null;
  intent: string;
  confidence: number;
}

/** A share is null when there is nothing to take it of. */
export interface SharesRight {
  /** Of all messages, of those in scope, of those out of scope, and of the answers that were given. */
  overall: number | null;
  covered: number | null;
  uncovered: number | null;
  precision: number | null;
}

export const answerAt = ({ intent, confidence }: Answered, threshold: number): string | null =>
  confidence >= threshold ? intent : null;

export function sharesRight(rows: readonly Answered[], threshold: number): SharesRight {
  const among = (some: readonly Answered[]): number | null =>
    some.length === 0 ? null : some.filter((row) => answerAt(row, threshold) === row.label).length / some.length;
  return {
    overall: among(rows),
    covered: among(rows.filter(({ label }) => label !== null)),
    uncovered: among(rows.filter(({ label }) => label === null)),
    precision: among(rows.filter(({ confidence }) => confidence >= threshold)),
  };
}

export const HUNDREDTHS = Array.from({ length: 101 }, (_, step) => step / 100);

/** The threshold that gets the most messages right. Of several, it is the middle one. */
export function bestThreshold(rows: readonly Answered[]): number {
  const shares = HUNDREDTHS.map((threshold) => sharesRight(rows, threshold).overall ?? 0);
  const best = HUNDREDTHS.filter((_, at) => shares[at] === Math.max(...shares));
  return best[Math.floor(best.length / 2)];
}
