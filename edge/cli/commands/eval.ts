import { basename } from 'node:path';
import { displayName } from '../../node/inputs.ts';
import { replaceFile } from '../../node/outputs.ts';
import type { PairFileOptions } from '../../tables/labelled-pairs.ts';
import { type Evaluation, evaluate } from '../report/evaluation.ts';
import { reportPage } from '../report/page.ts';
import { figureRows, findings, headline } from '../report/summary.ts';
import { printJson, printLines } from '../terminal/streams.ts';
import { alignColumns, figure, printable } from '../terminal/text.ts';
import { judgeAll, usablePairs } from './judge.ts';
import { type GlobalFlags, openScorer, pairsPerCall } from './scorer.ts';

interface EvalFlags extends GlobalFlags, PairFileOptions {
  json?: boolean;
  precision?: number;
  mistakes: number;
  report?: string;
}

function evaluationLines(evaluation: Evaluation): string[] {
  const mistakes = evaluation.mistakes.flatMap(({ line, label, score, text_a, text_b }) => [
    `line ${line}: label ${label}, score ${figure(score)}`,
    `  ${printable(text_a)}`,
    `  ${printable(text_b)}`,
  ]);
  return [
    headline(evaluation),
    '',
    ...alignColumns([['', '', '95% interval'], ...figureRows(evaluation)]),
    '',
    ...findings(evaluation),
    ...(mistakes.length > 0 ? ['', 'The worst mistakes:', ...mistakes] : []),
  ];
}

export async function evaluateFile(path: string, flags: EvalFlags): Promise<void> {
  const { pairs, skipped } = await usablePairs(path, flags);
  const rows = await judgeAll(await openScorer(flags), pairs, pairsPerCall(flags));
  const evaluation = evaluate(rows, { ...flags, skipped });
  // The page comes first, because a reader that closes the pipe ends the process.
  if (flags.report) await replaceFile(flags.report, await reportPage(basename(displayName(path)), evaluation, rows));
  await (flags.json ? printJson(evaluation) : printLines(evaluationLines(evaluation)));
}
