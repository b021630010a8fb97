import type { Pair, Verdict } from '../../core/types.ts';
import { inBatches } from '../files/batches.ts';
import { rowFormatter } from '../files/output.ts';
import { openPairs, type PairFileOptions } from '../files/pairs.ts';
import type { Parsed } from '../files/parsed.ts';
import { withProgress } from '../terminal/progress.ts';
import { print, reportBadRow } from '../terminal/streams.ts';
import { type GlobalFlags, openScorer, pairsPerCall, type Scorer } from './scorer.ts';

interface ScoreFlags extends GlobalFlags, PairFileOptions {
  format: 'jsonl' | 'csv';
}

const RESULT_COLUMNS = ['paraphrase', 'score', 'threshold', 'model', 'version', 'tokens', 'warnings'];

/** The result's id is left out: `id` is so often the row's own. */
function resultOf(verdict: Verdict, format: ScoreFlags['format']): Record<string, unknown> {
  const { paraphrase, score, threshold, model, version, tokens, evidence } = verdict;
  const warnings = format === 'csv' ? verdict.warnings.join(' ') : verdict.warnings;
  return { paraphrase, score, threshold, model, version, tokens, warnings, evidence };
}

async function resultsOf(
  scorer: Scorer,
  rows: Parsed<Pair>[],
  path: string,
  { format }: ScoreFlags,
): Promise<Record<string, unknown>[]> {
  const verdicts = await scorer.checkMany(rows.flatMap(({ item }) => item ?? []));
  return rows.map(({ item, line, problem }) => {
    if (item) return resultOf(verdicts.shift() as Verdict, format);
    const error = `line ${line}: ${problem}`;
    reportBadRow(path, error);
    return { error };
  });
}

export async function score(path: string, flags: ScoreFlags): Promise<void> {
  const { columns, rows } = await openPairs(path, flags);
  const scorer = await openScorer(flags);
  const added = [...RESULT_COLUMNS, ...(flags.explain ? ['evidence'] : []), 'error'];
  const { header, format } = rowFormatter(flags.format, columns, added);
  await print(header);
  // Results that reach a terminal show the progress themselves, and a bar would be drawn among them.
  const showProgress = !process.stdout.isTTY;
  await withProgress(
    'row',
    async (advance) => {
      let done = 0;
      for await (const batch of inBatches(rows, pairsPerCall(flags))) {
        const results = await resultsOf(scorer, batch, path, flags);
        await print(batch.map(({ values }, index) => format(values, results[index])).join(''));
        done += batch.length;
        advance(done, batch.at(-1)?.progress);
      }
    },
    showProgress,
  );
}
