// An evaluation in words, for the terminal and the HTML page alike.
import type { OperatingPoint } from '../../evaluation/thresholds.ts';
import { countOf, figure, interval } from '../terminal/text.ts';
import { type Evaluation, FIGURE_NAMES, FIGURES } from './evaluation.ts';

/** Below this the bootstrap has too little to draw from, and its intervals come out too narrow. */
const FEW_PAIRS = 100;

export function headline({ model, version, threshold, pairs, positives, skipped }: Evaluation): string {
  const left = skipped > 0 ? `; ${countOf(skipped, 'bad row')} left out` : '';
  const data = `${countOf(pairs, 'pair')} (${countOf(positives, 'paraphrase')}${left})`;
  return `${model} ${version} on ${data}, at threshold ${Number(figure(threshold))}`;
}

export function figureRows(evaluation: Evaluation): string[][] {
  return FIGURE_NAMES.map((name) => [
    FIGURES[name].title,
    figure(evaluation[name]),
    interval(evaluation.intervals[name]),
  ]);
}

const outcome = ({ precision, recall, accepted }: OperatingPoint): string =>
  `precision ${figure(precision)} over ${countOf(accepted, 'accepted pair')}, recall ${figure(recall)}`;

function precisionAdvice({ wanted, reached }: NonNullable<Evaluation['for_precision']>): string {
  if (!reached) return `No threshold gives precision ${wanted} on these pairs.`;
  return `For precision ${wanted}, use --threshold ${reached.threshold}: ${outcome(reached)}.`;
}

export function findings(evaluation: Evaluation): string[] {
  const { best_threshold: best, for_precision, confusion, pairs, positives, warnings } = evaluation;
  const oneClass = positives === 0 || positives === pairs;
  return [
    `Wrongly accepted: ${confusion.false_positives}. Wrongly rejected: ${confusion.false_negatives}.`,
    best && `The best F1 is ${figure(best.f1)}, with --threshold ${best.threshold}: ${outcome(best)}.`,
    for_precision && precisionAdvice(for_precision),
    best && 'A threshold chosen on these pairs does a little worse on new ones.',
    oneClass && 'Every pair has the same label. Add pairs of the other kind before you choose a threshold.',
    pairs < FEW_PAIRS && `With fewer than ${FEW_PAIRS} pairs, the figures are less certain than their intervals say.`,
    ...Object.entries(warnings).map(([code, count]) => `${countOf(count, 'pair')} had the warning ${code}.`),
  ].filter((sentence) => typeof sentence === 'string');
}
