// The paper's table: PARADE test, with no verifier.
import { readModelJson, readModelManifest } from '../../edge/core/artifacts/model.ts';
import type { Host } from '../../edge/core/host.ts';
import { type Calibration, unverifiedScore } from '../../edge/core/models/knowing/decide.ts';
import type { Evidence } from '../../edge/core/types.ts';
import { bootstrap } from '../../edge/evaluation/bootstrap.ts';
import { accuracy, f1, precision, recall, type Scored } from '../../edge/evaluation/classification.ts';
import { bestF1Threshold } from '../../edge/evaluation/thresholds.ts';
import { loadSet } from '../data/sets.ts';
import { markdownTable, withInterval } from './figures.ts';
import { type Observed, observe, scoredBy } from './observe.ts';

/** Table 2 of Wang et al. (2021): accuracy, precision, recall and F1, each a mean of five runs. */
const PUBLISHED = {
  'paper: Knowing (BERT)': [0.7369, 0.712, 0.7569, 0.7338],
  'paper: Knowing (ALBERT)': [0.7377, 0.7311, 0.7154, 0.7232],
};

/** For each model, its unverified score and its text head's, calibrated alike, at 0.5 and at the validation split's best threshold. */
export async function paradeTable(host: Host, models: readonly string[], runs: string): Promise<string> {
  const rows = Object.entries(PUBLISHED).map(([name, figures]) => [name, ...figures, '', '', '']);
  for (const model of models) {
    const manifest = await readModelManifest(host.read, model);
    if (manifest.kind !== 'knowing') continue;
    const calibration = await readModelJson<Calibration>(host.read, manifest, 'calibration.json');
    const on = async (split: 'validation' | 'test'): Promise<Observed[]> =>
      observe(`${model} on ${split}`, host, await loadSet('parade', split), { runs, model, verify: false });
    const [validation, test] = [await on('validation'), await on('test')];
    for (const [suffix, output] of [
      ['', 'raw_score'],
      [', text head', 'text_score'],
    ] as const) {
      const scored = (observed: Observed[]): Scored[] =>
        scoredBy(observed, ({ evidence }) => unverifiedScore(calibration, (evidence as Evidence)[output]));
      const chosen = bestF1Threshold(scored(validation))?.threshold ?? 0.5;
      const at = (metric: typeof f1, threshold: number): string =>
        withInterval(bootstrap(scored(test), (sample) => metric(sample, threshold)));
      rows.push([
        `${model}${suffix}`,
        ...[accuracy, precision, recall, f1].map((metric) => at(metric, 0.5)),
        chosen.toFixed(3),
        at(accuracy, chosen),
        at(f1, chosen),
      ]);
    }
  }
  return markdownTable(
    ['model', 'accuracy', 'precision', 'recall', 'F1', 'chosen threshold', 'accuracy there', 'F1 there'],
    rows,
  );
}
