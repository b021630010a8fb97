import { collectLabelledPairs, type LabelledPair, type PairFileOptions } from '../../tables/labelled-pairs.ts';
import type { Judged } from '../report/evaluation.ts';
import { withProgress } from '../terminal/progress.ts';
import { reportBadRow } from '../terminal/streams.ts';
import type { Scorer } from './scorer.ts';

/** A file's labelled pairs. Its bad rows are reported, counted and left out. */
export async function usablePairs(
  path: string,
  options: PairFileOptions,
): Promise<{ pairs: LabelledPair[]; skipped: number }> {
  const { pairs, problems } = await collectLabelledPairs(path, options);
  for (const problem of problems) reportBadRow(path, problem);
  return { pairs, skipped: problems.length };
}

export async function judgeAll(scorer: Scorer, pairs: readonly LabelledPair[], perCall: number): Promise<Judged[]> {
  const rows = await withProgress('pair', async (advance) => {
    const judged: Judged[] = [];
    while (judged.length < pairs.length) {
      const part = pairs.slice(judged.length, judged.length + perCall);
      judged.push(...(await scorer.checkMany(part)).map((verdict, index) => ({ ...part[index], ...verdict })));
      advance(judged.length, judged.length / pairs.length);
    }
    return judged;
  });
  const models = [...new Set(rows.map(({ model }) => model))];
  if (models.length > 1) {
    console.error(
      `The pairs went to ${models.join(' and ')}, by language, and the figures are of all together. ` +
        'To choose a threshold, give each language a file.',
    );
  }
  return rows;
}
