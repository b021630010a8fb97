// The steps of a BiMPM recipe.
import { type BimpmManifest, MODEL_FORMAT } from '../../edge/core/artifacts/model.ts';
import { type BimpmCalibration, votedScore } from '../../edge/core/models/bimpm/network.ts';
import type { Example, Split } from '../data/example.ts';
import { termsOf } from '../data/sets.ts';
import { textSources } from '../data/texts.ts';
import { rounded } from '../evaluate/figures.ts';
import { type BimpmProvenance, bimpmCard } from '../export/bimpm-card.ts';
import { bimpmGraphs } from '../export/bimpm-graphs.ts';
import type { Draft } from '../export/draft.ts';
import { describeFiles, jsonFile } from '../export/folder.ts';
import { type TrainedBimpm, type TrainedRun, trainBimpm } from '../fit/bimpm.ts';
import { bimpmLogits, type SentencePair } from '../fit/bimpm-task.ts';
import { bestThreshold, fitLogistic } from '../fit/calibrate.ts';
import { type Elmo, pretrainElmo, readElmo } from '../fit/elmo.ts';
import { withWeights } from '../fit/tf-ops.ts';
import { MAX_TOKENS } from '../models/transformer.ts';
import type { BimpmRecipe } from '../recipes/chinese.ts';
import { loadMix, withTerms } from '../recipes/mix.ts';
import { type Place, runSteps } from './run.ts';

const THRESHOLDS = [0.5, 0.45, 0.55, 0.4, 0.35];

export interface ElmoSource {
  /** Files or folders to pre-train ELMo on, in place of the public text. */
  text?: string[];
  /** The file of an ELMo that is trained already. */
  elmo?: string;
}

interface Voting extends TrainedBimpm {
  /** The runs that are exported. */
  voters: TrainedRun[];
  pairs: number;
}

const bestF1 = ({ history }: TrainedRun): number => Math.max(...history);

async function elmoFor({ words }: BimpmRecipe, { elmo, text }: ElmoSource, runs: string): Promise<Elmo | undefined> {
  if (typeof words === 'number') return undefined;
  return elmo === undefined ? pretrainElmo(words, textSources(text), runs) : readElmo(elmo);
}

/** A row for each voter. */
const logitsOf = (model: Voting, pairs: SentencePair[]): number[][] =>
  model.voters.map(({ weights }) => withWeights(weights, (o) => bimpmLogits(o, model, pairs)));

const voted = (calibration: BimpmCalibration, logits: number[][]): number[] =>
  logits[0].map((_, index) =>
    votedScore(
      calibration,
      logits.map((own) => own[index]),
    ),
  );

function draftOf(recipe: BimpmRecipe, { config, elmo, runs, voters, pairs, vocabulary }: Voting): Draft<BimpmManifest> {
  const { graphs, files } = bimpmGraphs(
    config,
    voters.map(({ weights }) => weights),
    elmo?.weights,
  );
  files.set('vocabulary.json', jsonFile(vocabulary));
  const training: BimpmProvenance = {
    recipe: recipe.name,
    config,
    dropout: recipe.dropout,
    pairs,
    implied: recipe.implied,
    elmo: elmo?.pretraining,
    runs: runs.map((run) => ({
      name: run.name,
      ...recipe.runs[run.name],
      f1: rounded(bestF1(run)),
      exported: voters.includes(run),
    })),
  };
  const manifest: BimpmManifest = {
    format: MODEL_FORMAT,
    id: recipe.id,
    kind: 'bimpm',
    encoder: 'bimpm',
    language: 'zh',
    threshold: 0.5,
    max_tokens: MAX_TOKENS,
    token_cost: voters.length,
    terms: withTerms({ commercial: false, data: [termsOf('bq')] }, elmo?.pretraining.data ?? []),
    metrics: {},
    training,
    graphs,
    ...describeFiles(files),
  };
  return { manifest, files };
}

export function runBimpmRecipe(
  recipe: BimpmRecipe,
  place: Omit<Place, 'artifacts'>,
  source: ElmoSource = {},
): Promise<BimpmManifest> {
  const pairsOf = async (set: 'bq' | 'afqmc', split: Split): Promise<Example[]> =>
    (await loadMix({ [set]: recipe.pairs }, split)).get(set) as Example[];
  return runSteps(
    {
      async load() {
        const [train, validation] = [await pairsOf('bq', 'train'), await pairsOf('bq', 'validation')];
        const test = new Map([
          ['bq dev', validation],
          ['bq test', await pairsOf('bq', 'test')],
          ['afqmc dev', await pairsOf('afqmc', 'validation')],
        ]);
        return { train, validation, test };
      },
      async fit(data): Promise<Voting> {
        const model = await trainBimpm(recipe, data, await elmoFor(recipe, source, place.runs), place.runs);
        const best = model.runs.reduce((best, run) => (bestF1(run) > bestF1(best) ? run : best));
        return { ...model, voters: recipe.vote ? model.runs : [best], pairs: data.train.length };
      },
      export: (model) => draftOf(recipe, model),
      // Each voter has a line of its own, and a verdict does not show their logits, so these come from the float weights.
      async calibrate(model) {
        const examples = model.validation.map(({ example }) => example);
        const logits = logitsOf(model, model.validation);
        const calibration = { voters: logits.map((own) => fitLogistic(own, examples)) };
        const scored = voted(calibration, logits).map((score, index) => ({ score, label: examples[index].label }));
        return { calibration, threshold: bestThreshold(scored, THRESHOLDS) };
      },
      async checkpointScores(model, calibration, examples) {
        const keyOf = ({ text_a, text_b }: Example): string => `${text_a}\n${text_b}`;
        const read = new Map(model.validation.map((pair) => [keyOf(pair.example), pair]));
        return voted(
          calibration,
          logitsOf(
            model,
            examples.map((example) => read.get(keyOf(example)) as SentencePair),
          ),
        );
      },
      card: bimpmCard,
    },
    place,
  );
}
