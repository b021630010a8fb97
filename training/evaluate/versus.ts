// Two models on the same test pairs.
import type { Host } from '../../edge/core/host.ts';
import { type Metric, pairedBootstrap } from '../../edge/evaluation/bootstrap.ts';
import { calibrationError } from '../../edge/evaluation/calibration.ts';
import { balancedAccuracy, type Scored } from '../../edge/evaluation/classification.ts';
import { auc } from '../../edge/evaluation/thresholds.ts';
import { loadMix } from '../recipes/mix.ts';
import type { Mix } from '../recipes/recipe.ts';
import { markdownTable, withInterval } from './figures.ts';
import { observe, servedScores } from './observe.ts';
import { RESEARCH_SETS } from './peers.ts';

/** Each set's AUC with and without the verifier, and the paired difference of the verified scores. */
export async function versusTable(host: Host, models: [string, string], test: Mix, runs: string): Promise<string> {
  const sets = await loadMix(test, 'test');
  const sides: { threshold: number; scores(names: string[], verify: boolean): Scored[] }[] = [];
  for (const model of models) {
    const observed = await observe(model, host, [...sets.values()].flat(), { runs, model });
    sides.push({
      threshold: observed[0].threshold,
      scores: (names, verify) =>
        servedScores(
          observed.filter(({ example }) => names.includes(example.source)),
          verify,
        ),
    });
  }

  function row(title: string, names: string[], metricAt: (threshold: number) => Metric): (string | number)[] {
    const [unverified, verified] = [false, true].map((verify) =>
      sides.map(({ threshold, scores }) => ({ rows: scores(names, verify), metric: metricAt(threshold) })),
    );
    const figures = [...unverified, ...verified].map(({ rows, metric }) => metric(rows).toFixed(3));
    return [title, verified[0].rows.length, ...figures, withInterval(pairedBootstrap(verified[1], verified[0]))];
  }

  return markdownTable(
    ['figure', 'pairs', ...models.map((model) => `${model}, unverified`), ...models, 'difference'],
    [
      ...[...sets.keys()].map((name) => row(`AUC, ${name}`, [name], () => auc)),
      row(`calibration error, ${RESEARCH_SETS.join(' + ')}`, RESEARCH_SETS, () => (rows) => calibrationError(rows)),
      row('balanced accuracy, suite', ['suite'], (threshold) => (rows) => balancedAccuracy(rows, threshold)),
    ],
  );
}
