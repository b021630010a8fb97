// What `eval` says of an FAQ.
import type { FaqMatch } from '../../core/tasks/faq.ts';
import {
  type Answered,
  answerAt,
  bestThreshold,
  HUNDREDTHS,
  type SharesRight,
  sharesRight,
} from '../../evaluation/intents.ts';
import { alignColumns, countOf, figure, printable } from '../terminal/text.ts';

interface AnsweredMessage extends Answered {
  line: number;
  text: string;
}

type AtThreshold = SharesRight & { threshold: number };

export interface FaqEvaluation extends AtThreshold, Pick<FaqMatch, 'model' | 'version'> {
  messages: number;
  out_of_scope: number;
  best: AtThreshold;
  /** Comes with --precision: the lowest threshold that gives it, or null when none does. */
  for_precision?: AtThreshold | null;
  /** The pairs of intents of which one's messages got the other's answer, the commonest first. */
  confused: { intents: [string, string]; count: number; example: string }[];
  /** The surest wrong answers first, and then the messages that wrongly got none. */
  mistakes: (Omit<AnsweredMessage, 'intent'> & { intent: string | null })[];
}

interface Options extends Pick<FaqMatch, 'threshold' | 'model' | 'version'> {
  precision?: number;
  mistakes: number;
}

export function evaluateAnswers(rows: readonly AnsweredMessage[], options: Options): FaqEvaluation {
  const { threshold, model, version, precision } = options;
  const at = (threshold: number): AtThreshold => ({ threshold, ...sharesRight(rows, threshold) });
  const wrong = rows
    .map((row) => ({ ...row, intent: answerAt(row, threshold) }))
    .filter(({ intent, label }) => intent !== label)
    .sort((a, b) => b.confidence - a.confidence);
  const confused = new Map<string, FaqEvaluation['confused'][number]>();
  for (const { label, intent, text } of wrong) {
    if (label === null || intent === null) continue;
    const key = JSON.stringify([label, intent].sort());
    const pair = confused.get(key) ?? { intents: [label, intent], count: 0, example: text };
    confused.set(key, { ...pair, count: pair.count + 1 });
  }
  return {
    model,
    version,
    messages: rows.length,
    out_of_scope: rows.filter(({ label }) => label === null).length,
    ...at(threshold),
    best: at(bestThreshold(rows)),
    ...(precision !== undefined && {
      for_precision: HUNDREDTHS.map(at).find((one) => one.precision !== null && one.precision >= precision) ?? null,
    }),
    confused: [...confused.values()].sort((a, b) => b.count - a.count),
    mistakes: wrong.slice(0, options.mistakes),
  };
}

const SHOWN_PAIRS = 10;

const named = (intent: string | null): string => (intent === null ? 'not covered' : `"${printable(intent)}"`);

export function evaluationLines(evaluation: FaqEvaluation): string[] {
  const { model, messages, out_of_scope, best, for_precision, confused, mistakes } = evaluation;
  const row = (name: string, { threshold, overall, covered, uncovered, precision }: AtThreshold): string[] => [
    name,
    threshold.toFixed(2),
    ...[overall, covered, uncovered, precision].map((share) => figure(share ?? Number.NaN)),
  ];
  const section = (title: string, lines: string[]): string[] => (lines.length > 0 ? ['', title, ...lines] : []);
  return [
    `${model} on ${countOf(messages, 'message')}, ${out_of_scope} out of scope. The shares that are right:`,
    '',
    ...alignColumns([
      ['', 'threshold', 'overall', 'in scope', 'out of scope', 'of the answers'],
      row('Now', evaluation),
      row('Best on these messages', best),
      ...(for_precision ? [row('For that precision', for_precision)] : []),
    ]),
    ...(for_precision === null ? ['No threshold gives that precision.'] : []),
    ...section(
      'Confused with each other:',
      confused
        .slice(0, SHOWN_PAIRS)
        .flatMap(({ intents, count, example }) => [
          `${countOf(count, 'message')}: ${intents.map(named).join(' and ')}`,
          `  ${printable(example)}`,
        ]),
    ),
    ...section(
      'The worst mistakes:',
      mistakes.flatMap(({ line, label, intent, confidence, text }) => [
        `line ${line}: ${named(intent)} at ${figure(confidence)}, and should be ${named(label)}`,
        `  ${printable(text)}`,
      ]),
    ),
  ];
}
