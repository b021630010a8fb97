// From trained BiMPM weights to a model that can be served: calibrate, export, evaluate, write.
import type { BimpmManifest } from '../../edge/core/artifacts/model.ts';
import { createEngine } from '../../edge/core/engine.ts';
import type { Host } from '../../edge/core/host.ts';
import { type BimpmCalibration, votedScore } from '../../edge/core/models/bimpm/network.ts';
import { f1, type Scored } from '../../edge/evaluation/classification.ts';
import type { Example } from '../data/example.ts';
import { agreement, figuresOf, rounded } from '../evaluate/figures.ts';
import { bimpmGraphs } from '../export/bimpm-graphs.ts';
import { draftReader } from '../export/draft.ts';
import { describeFiles, jsonFile, listModel, writeModel } from '../export/folder.ts';
import { bimpmLogits } from '../fit/bimpm-task.ts';
import { fitLogistic } from '../fit/calibrate.ts';
import { withWeights } from '../fit/tf-ops.ts';
import { MAX_TOKENS } from '../models/transformer.ts';
import { mapWithProgress } from '../progress.ts';
import type { BimpmRecipe } from '../recipes/chinese.ts';
import { type BimpmProvenance, bimpmCard } from './card.ts';
import type { TrainedBimpm, TrainedRun } from './train.ts';

/** The best F1 chooses among these. Scores are calibrated, so it lies near a half, and a finer search follows noise. */
const THRESHOLDS = [0.5, 0.45, 0.55, 0.4, 0.35];

export interface Finishing {
  recipe: BimpmRecipe;
  pairs: number;
  terms: BimpmManifest['terms'];
  /** Pairs for the card's figures, by name. The first are the validation pairs. */
  measureOn: Map<string, Example[]>;
  out: string;
  host: Host;
}

const bestF1 = ({ history }: TrainedRun): number => Math.max(...history);

/** The calibration, and the scores that it gives the validation pairs with the float weights. */
function calibrate(model: TrainedBimpm, voters: TrainedRun[]): { calibration: BimpmCalibration; scored: Scored[] } {
  const examples = model.validation.map(({ example }) => example);
  const logits = voters.map(({ weights }) => withWeights(weights, (o) => bimpmLogits(o, model, model.validation)));
  const calibration = { voters: logits.map((own) => fitLogistic(own, examples)) };
  const logitsOf = (index: number): number[] => logits.map((own) => own[index]);
  const scored = examples.map(({ label }, index) => ({ label, score: votedScore(calibration, logitsOf(index)) }));
  return { calibration, scored };
}

function provenanceOf(
  { config, elmo, runs }: TrainedBimpm,
  voters: TrainedRun[],
  finishing: Finishing,
): BimpmProvenance {
  const { recipe, pairs } = finishing;
  const describe = (run: TrainedRun): BimpmProvenance['runs'][number] => ({
    name: run.name,
    ...recipe.runs[run.name],
    f1: rounded(bestF1(run)),
    exported: voters.includes(run),
  });
  return {
    recipe: recipe.name,
    config,
    dropout: recipe.dropout,
    pairs,
    elmo: elmo?.pretraining,
    runs: runs.map(describe),
  };
}

export async function finishBimpm(model: TrainedBimpm, finishing: Finishing): Promise<BimpmManifest> {
  const { recipe, terms, measureOn, out, host } = finishing;
  const voters = recipe.vote
    ? model.runs
    : [model.runs.reduce((best, run) => (bestF1(run) > bestF1(best) ? run : best))];
  const { calibration, scored } = calibrate(model, voters);
  const threshold = THRESHOLDS.reduce((best, one) => (f1(scored, one) > f1(scored, best) ? one : best));

  const weights = voters.map((voter) => voter.weights);
  const { graphs, files } = bimpmGraphs(model.config, weights, model.elmo?.weights);
  files.set('vocabulary.json', jsonFile(model.vocabulary)).set('calibration.json', jsonFile(calibration));
  const { format, ...described } = describeFiles(files);
  const manifest: BimpmManifest = {
    format,
    id: recipe.id,
    kind: 'bimpm',
    encoder: 'bimpm',
    language: 'zh',
    threshold,
    max_tokens: MAX_TOKENS,
    token_cost: voters.length,
    terms,
    metrics: {},
    training: provenanceOf(model, voters, finishing),
    graphs,
    ...described,
  };

  const session = await createEngine({ ...host, read: draftReader({ manifest, files }, host.read) }).session();
  const verdictsOf = (rows: Scored[]): boolean[] => rows.map(({ score }) => score >= threshold);
  for (const [name, examples] of measureOn) {
    const scores = await mapWithProgress(`Evaluating on ${name}`, examples, session.screen);
    const served = examples.map(({ label }, index) => ({ label, score: scores[index] }));
    manifest.metrics[name] = figuresOf(served, threshold);
    manifest.metrics.int8 ??= {
      pairs: served.length,
      agreement: rounded(agreement(verdictsOf(served), verdictsOf(scored))),
    };
  }
  await writeModel(out, manifest, files, bimpmCard(manifest));
  await listModel(out, manifest.id);
  return manifest;
}
