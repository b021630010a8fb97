// What scoring a file adds to each of its rows.
import type { Pair, Verdict } from '../core/types.ts';
import type { OutputFormat } from './output.ts';
import type { Parsed } from './parsed.ts';

/** The playground withholds a verdict that it doubts, and has a warning of its own. */
type Outcome = Omit<Verdict, 'paraphrase' | 'warnings'> & { paraphrase: boolean | null; warnings: string[] };

const VERDICT_COLUMNS = ['paraphrase', 'score', 'threshold', 'model', 'version', 'tokens', 'warnings'];

export const resultColumns = (explain = false): string[] => [
  ...VERDICT_COLUMNS,
  ...(explain ? ['evidence'] : []),
  'error',
];

/** The result's id is left out: `id` is so often the row's own. */
function resultOf(verdict: Outcome, format: OutputFormat): Record<string, unknown> {
  const { paraphrase, score, threshold, model, version, tokens, evidence } = verdict;
  const warnings = format === 'jsonl' ? verdict.warnings : verdict.warnings.join(' ');
  return { paraphrase, score, threshold, model, version, tokens, warnings, evidence };
}

/** One result for each row, given the verdicts of the good ones in order. A bad row gets an `error`. */
export function resultsOf(
  rows: readonly Parsed<Pair>[],
  verdicts: readonly Outcome[],
  format: OutputFormat,
): (Record<string, unknown> & { error?: string })[] {
  let next = 0;
  return rows.map(({ item, line, problem }) =>
    item ? resultOf(verdicts[next++], format) : { error: `line ${line}: ${problem}` },
  );
}
