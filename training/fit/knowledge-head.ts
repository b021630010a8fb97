// Trains the sided knowledge head alone. The encoder is frozen, so each pair is read once and an epoch takes seconds.
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { chunk } from 'es-toolkit/array';
import { NAME_KINDS } from '../../edge/core/knowledge/names/keys.ts';
import type { Lookup, Retriever } from '../../edge/core/knowledge/retriever.ts';
import { seededRandom } from '../../edge/core/random.ts';
import { auc } from '../../edge/evaluation/thresholds.ts';
import { startProgress } from '../../edge/node/progress.ts';
import type { Example } from '../data/example.ts';
import { heldPairs } from '../data/held.ts';
import { only } from '../export/graphs.ts';
import { type HeadOutputs, type KnowingConfig, OF_THE_PAPER, predict, readTexts } from '../models/knowing.ts';
import type { Ops, Weights } from '../models/ops.ts';
import { initialSided, isSided } from '../models/sided.ts';
import type { KnowledgeRecipe } from '../recipes/recipe.ts';
import { stacked, type Tensor, tf, toTensor } from '../tf.ts';
import { fingerprintOf } from './checkpoint.ts';
import type { Workspace } from './knowing.ts';
import {
  encodeTexts,
  type Item,
  type KnowingModel,
  knowledgeOf,
  lengthOf,
  prepareItems,
  type Trainable,
} from './knowing-task.ts';
import { fitTask, type Task } from './loop.ts';
import { stageOf } from './stage.ts';
import { tfOps, withWeights } from './tf-ops.ts';

/** An item with its pair vector and its two texts' vectors, end to end. */
export interface ReadItem extends Item {
  read: Float32Array;
  /** Whether the outlines should leave its score alone. */
  held?: boolean;
}

/** What a held pair's change of logit costs, squared, beside a term pair's loss. */
const HOLD = 1.5;

export const withSidedHead = <Model extends KnowingModel>(model: Model, seed: number): Model => ({
  ...model,
  config: { ...model.config, sided: true },
  weights: new Map([...only(model.weights, (name) => !OF_THE_PAPER.test(name)), ...initialSided(seededRandom(seed))]),
});

export async function readItems(
  model: KnowingModel,
  examples: readonly Example[],
  retriever: Retriever,
): Promise<ReadItem[]> {
  const items = await prepareItems(model, examples, retriever);
  const parameters = new Map([...model.weights].map(([name, weight]) => [name, toTensor(weight)]));
  const o = tfOps(parameters, true);
  const rows = new Map<Item, Float32Array>();
  const progress = startProgress('Encoding', items.length);
  for (const batch of chunk(
    items.toSorted((a, b) => lengthOf(a) - lengthOf(b)),
    32,
  )) {
    const values = tf.tidy(() => {
      const { pair, vectors = [] } = readTexts(o, model.config, encodeTexts(o, model, batch));
      return tf.concat([pair, ...vectors.map((vector) => vector.squeeze([1]))], 1).dataSync<'float32'>();
    });
    const width = values.length / batch.length;
    for (const [row, item] of batch.entries()) rows.set(item, values.subarray(row * width, (row + 1) * width));
    progress.update(rows.size);
    await setImmediate();
  }
  progress.stop();
  tf.dispose([...parameters.values()]);
  return items.map((item) => ({ ...item, read: rows.get(item) as Float32Array }));
}

function forward(o: Ops<Tensor>, config: KnowingConfig, batch: ReadItem[]): HeadOutputs<Tensor> {
  const { width } = config.backbone;
  const [pair, ...vectors] = tf.split(
    stacked(batch.map(({ read }) => read)),
    [batch[0].read.length - 2 * width, width, width],
    1,
  );
  return predict(
    o,
    config,
    { pair, vectors: vectors.map((rows) => rows.expandDims(1)) },
    knowledgeOf(o, config, batch),
  );
}

const scoresOf = (o: Ops<Tensor>, config: KnowingConfig, items: ReadItem[]): number[] =>
  chunk(items, 512).flatMap((batch) => tf.tidy(() => [...forward(o, config, batch).raw_score.dataSync()]));

/** What the heads' weights say of each item. */
export const headScores = (config: KnowingConfig, weights: Weights, items: ReadItem[]): number[] =>
  withWeights(weights, (o) => scoresOf(o, config, items));

const logitOf = (score: Tensor): Tensor =>
  score
    .add(1e-6)
    .log()
    .sub(
      score
        .neg()
        .add(1 + 1e-6)
        .log(),
    );

/** The text head is in its weights too, and may be frozen. An epoch is judged by its AUC. */
export function headsTask(
  title: string,
  { config, weights }: KnowingModel,
  items: ReadItem[],
  validation: ReadItem[],
): Omit<Task<ReadItem>, 'frozen'> {
  return {
    title,
    initial: only(weights, (name) => isSided(name) || name.startsWith('head.text.')),
    items,
    lengthOf: () => 1,
    bucket: 1,
    identity: [config, items.map(({ a, b, relevance, example }) => [a, b, relevance[0], example.target])],
    loss(o, batch) {
      const { raw_score, text_score } = forward(o, config, batch);
      const targets = tf.tensor(batch.map(({ example }) => [example.target]));
      const held = tf.tensor(batch.map(({ held }) => [held ? 1 : 0]));
      const missed = tf.losses.logLoss(targets, raw_score, held.neg().add(1), 1e-6, tf.Reduction.SUM);
      const moved = logitOf(raw_score).sub(logitOf(text_score)).square().mul(held).sum();
      return missed.add(moved.mul(HOLD)).div(batch.length);
    },
    validate: (o) =>
      auc(scoresOf(o, config, validation).map((score, at) => ({ score, label: validation[at].example.label }))),
  };
}

/** A check joins the names that a pack knows before the head sees them. Those that it does not know are the head's. */
function withTitlesAlone(retriever: Retriever): Retriever {
  const lookup = retriever.lookup as Lookup;
  const senses: Lookup['senses'] = async (terms) =>
    (await lookup.senses(terms)).map((all) => all.filter(({ kind }) => kind === NAME_KINDS.title));
  return { ...retriever, lookup: { ...lookup, senses } };
}

/** Gives an aligned model a new knowledge head, which learns from `terms` and to leave other pairs as they are. */
export async function teachKnowledge(
  start: Trainable,
  { name, held: holding, schedule }: KnowledgeRecipe,
  terms: Record<'train' | 'validation', Example[]>,
  { retriever, runs }: Workspace,
): Promise<Trainable> {
  const model = withSidedHead(start, 1);
  const held = await heldPairs(holding, retriever, runs);
  const { known = [], unknown = [] } = Object.groupBy(terms.train, ({ kind, group }) =>
    kind === 'name' && (group as string).length % 2 ? 'unknown' : 'known',
  );
  const items = [
    ...(await readItems(model, known, retriever)),
    ...(await readItems(model, unknown, withTitlesAlone(retriever))),
    ...(await readItems(model, held, retriever)).map((item) => ({ ...item, held: true })),
  ];
  const task = headsTask(`Training ${name}`, model, items, await readItems(model, terms.validation, retriever));
  const { weights, history } = await fitTask(
    { ...task, frozen: [...task.initial.keys()].filter((weight) => !isSided(weight)) },
    {
      ...schedule,
      seed: 1,
      checkpoint: join(
        runs,
        name,
        `${fingerprintOf([task.identity, schedule], start.weights).slice(0, 8)}.safetensors`,
      ),
    },
  );
  console.error(`Validation AUC by epoch: ${history.map((figure) => figure.toFixed(4)).join(', ')}`);
  const stages = [
    ...start.stages.filter(({ recipe }) => recipe !== name),
    stageOf(name, 1, schedule, [...terms.train, ...held]),
  ];
  return { ...model, weights: new Map([...model.weights, ...weights]), stages };
}
