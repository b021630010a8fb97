import { openSource } from '../../node/inputs.ts';
import { rowFormatter } from '../../tables/output.ts';
import { type PairOptions, readPairs } from '../../tables/pairs.ts';
import { resultColumns, resultsOf } from '../../tables/results.ts';
import { inBatches } from '../batches.ts';
import { withProgress } from '../terminal/progress.ts';
import { print, reportBadRow } from '../terminal/streams.ts';
import { type GlobalFlags, openScorer, pairsPerCall } from './scorer.ts';

interface ScoreFlags extends GlobalFlags, PairOptions {
  format: 'jsonl' | 'csv';
}

export async function score(path: string, flags: ScoreFlags): Promise<void> {
  const { columns, rows } = await readPairs(await openSource(path), flags);
  const scorer = await openScorer(flags);
  const { header, format } = rowFormatter(flags.format, columns, resultColumns(flags.explain));
  await print(header);
  await withProgress('row', async (advance) => {
    let done = 0;
    for await (const batch of inBatches(rows, pairsPerCall(flags))) {
      const verdicts = await scorer.checkMany(batch.flatMap(({ item }) => item ?? []));
      const results = resultsOf(batch, verdicts, flags.format);
      for (const { error } of results) if (error) reportBadRow(path, error);
      await print(batch.map(({ values }, index) => format(values, results[index])).join(''));
      done += batch.length;
      // Results that reach a terminal show the progress themselves, and a bar would be drawn among them.
      if (!process.stdout.isTTY) advance(done, batch.at(-1)?.progress);
    }
  });
}
