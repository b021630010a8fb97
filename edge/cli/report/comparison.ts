import type { Verdict } from '../../core/types.ts';
import { type Estimate, pairedBootstrap } from '../../evaluation/bootstrap.ts';
import { mcNemar } from '../../evaluation/mcnemar.ts';
import type { LabelledPair } from '../../tables/labelled-pairs.ts';
import { byFigure, type Figure, type Judged, mainModel, measured } from './evaluation.ts';

const SIGNIFICANCE = 0.05;

/** One model's pass over the pairs. */
export interface Run {
  name: string;
  rows: Judged[];
  milliseconds: number;
}

interface Contender extends Pick<Verdict, 'model' | 'version' | 'threshold'>, Record<Figure, number> {
  name: string;
  ms_per_pair: number;
}

/** What `knowing compare --json` prints. */
export interface Comparison {
  format: 1;
  pairs: number;
  skipped: number;
  models: Contender[];
  /** The first model's figure less the second's, with its 95% interval by paired bootstrap. */
  differences: Record<Figure, Estimate>;
  mcnemar: { only_first_right: number; only_second_right: number; p_value: number };
  /** The more accurate model, where both tests agree that there is one. */
  winner: string | null;
  /** The widest gap in score first. */
  disagreements: (Omit<LabelledPair, 'group'> & { scores: number[]; paraphrase: boolean[] })[];
}

function contenderOf({ name, rows, milliseconds }: Run): Contender {
  const figures = byFigure((figure) => {
    const one = measured(rows, figure);
    return one.metric(one.rows);
  });
  return { name, ...mainModel(rows), ...figures, ms_per_pair: milliseconds / rows.length };
}

function disagreementsOf(first: Judged[], second: Judged[]): Comparison['disagreements'] {
  const gap = ({ scores: [a, b] }: { scores: number[] }): number => Math.abs(a - b);
  return first
    .map(({ line, text_a, text_b, label, score, paraphrase }, index) => {
      const other = second[index];
      return { line, text_a, text_b, label, scores: [score, other.score], paraphrase: [paraphrase, other.paraphrase] };
    })
    .filter(({ paraphrase: [a, b] }) => a !== b)
    .sort((a, b) => gap(b) - gap(a));
}

export function compareRuns(first: Run, second: Run, skipped: number): Comparison {
  const differences = byFigure((name) => pairedBootstrap(measured(first.rows, name), measured(second.rows, name)));
  const disagreements = disagreementsOf(first.rows, second.rows);
  const only_first_right = disagreements.filter(({ paraphrase, label }) => Number(paraphrase[0]) === label).length;
  const only_second_right = disagreements.length - only_first_right;
  const p_value = mcNemar(only_first_right, only_second_right);
  // McNemar's test takes the pairs to be independent; the bootstrap respects their groups.
  const { value, low, high } = differences.accuracy;
  const decided = p_value < SIGNIFICANCE && (low > 0 || high < 0);
  return {
    format: 1,
    pairs: first.rows.length,
    skipped,
    models: [first, second].map(contenderOf),
    differences,
    mcnemar: { only_first_right, only_second_right, p_value },
    winner: decided ? (value > 0 ? first : second).name : null,
    disagreements,
  };
}
