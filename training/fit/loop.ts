// The one training loop.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { type Random, seededRandom } from '../../edge/core/random.ts';
import { startProgress } from '../../edge/node/progress.ts';
import { isHead, type Ops, type Weights } from '../models/ops.ts';
import { type Tensor, tf, toTensor, toWeight } from '../tf.ts';
import { adadelta } from './adadelta.ts';
import { adamW } from './adamw.ts';
import { type Checkpoint, fingerprintOf, readCheckpoint, writeCheckpoint } from './checkpoint.ts';
import { boundedPieces, lengthBatches, rateFactor, type Schedule } from './schedule.ts';
import { tfOps } from './tf-ops.ts';

/** Items that do not fit in memory together. An epoch takes `length` of them. */
export interface Stream<Item> {
  length: number;
  draw(epoch: number): Promise<Item[]>;
}

/** What a model gives the loop. */
export interface Task<Item> {
  title: string;
  initial: Weights;
  /** Weights that do not train. */
  frozen: string[];
  items: Item[] | Stream<Item>;
  lengthOf(item: Item): number;
  /** How many batches are sorted by length together, and the most items times length in one pass. See ./schedule.ts. */
  bucket?: number;
  maxArea?: number;
  loss(o: Ops<Tensor>, batch: Item[], random: Random): Tensor;
  /** A figure on validation data, taken after each epoch. The weights with the highest are kept. */
  validate(o: Ops<Tensor>): number;
  /** All else that decides the result, so that a checkpoint of another run is not resumed. */
  identity: unknown;
}

export interface Run extends Schedule {
  seed: number;
  /** The checkpoint's file. A run resumes from it, and a finished one returns at once. */
  checkpoint: string;
  /** @default 180 */
  checkpointSeconds?: number;
  /** Hears of the best weights so far after each epoch. */
  onEpoch?(fitted: Fitted): Promise<void>;
}

export interface Fitted {
  weights: Weights;
  /** The validation figure after each epoch. */
  history: number[];
}

export async function fitTask<Item>(task: Task<Item>, run: Run): Promise<Fitted> {
  const { checkpoint: path, checkpointSeconds = 180, onEpoch, ...settings } = run;
  const fingerprint = fingerprintOf([task.identity, task.frozen, settings], task.initial);
  const state: Checkpoint = existsSync(path)
    ? await readCheckpoint(path, fingerprint)
    : { fingerprint, step: 0, history: [], live: new Map(), best: new Map() };
  const result = (): Fitted => ({ weights: new Map([...task.initial, ...state.best]), history: state.history });
  if (state.history.length === run.epochs) return result();
  await mkdir(dirname(path), { recursive: true });

  const parameters = new Map(
    [...task.initial].map(([name, weight]) => [name, tf.tidy(() => tf.variable(toTensor(weight)))]),
  );
  const trained = new Map([...parameters].filter(([name]) => !task.frozen.includes(name)));
  const optimizer = (run.optimizer === 'adadelta' ? adadelta : adamW)(trained, run.weightDecay);
  const live = new Map([...trained, ...optimizer.moments]);
  for (const [name, weight] of state.live) tf.tidy(() => live.get(name)?.assign(toTensor(weight)));
  const o = tfOps(parameters, true);

  const stepsAnEpoch = Math.ceil(task.items.length / run.batchSize);
  const steps = run.epochs * stepsAnEpoch;
  const takeStep = (batch: Item[], step: number): number =>
    tf.tidy(() => {
      const { loss, gradients } = differentiate(task, o, trained, batch, seededRandom(run.seed * 1_000_003 + step));
      const factor = rateFactor(step, steps, run.warmUp);
      optimizer.update(gradients, step, (name) => factor * (isHead(name) ? run.headRate : run.backboneRate));
      return loss;
    });

  const progress = startProgress(task.title, steps, state.step);
  let savedAt = Date.now();
  let recentLoss: number | undefined;
  try {
    for (let epoch = state.history.length; epoch < run.epochs; epoch++) {
      const items = Array.isArray(task.items) ? task.items : await task.items.draw(epoch);
      const random = seededRandom(run.seed * 1009 + epoch);
      const batches = lengthBatches(items, run.batchSize, task.lengthOf, random, task.bucket);
      for (const batch of batches.slice(state.step - epoch * stepsAnEpoch)) {
        const loss = takeStep(batch, ++state.step);
        recentLoss = 0.98 * (recentLoss ?? loss) + 0.02 * loss;
        progress.update(state.step, `loss ${recentLoss.toFixed(3)}`);
        if (Date.now() - savedAt >= checkpointSeconds * 1000) {
          await writeCheckpoint(path, { ...state, live: snapshot(live) });
          savedAt = Date.now();
        }
        await setImmediate();
      }
      const figure = task.validate(o);
      if (!state.history.some((earlier) => earlier >= figure)) state.best = snapshot(trained);
      state.history.push(figure);
      await onEpoch?.(result());
    }
    await writeCheckpoint(path, { ...state, live: new Map() });
    return result();
  } finally {
    progress.stop();
    tf.dispose([...parameters.values(), ...optimizer.moments.values()]);
  }
}

/** The batch's mean loss and its gradients, summed piece by piece so that one long text does not pad all the others. */
function differentiate<Item>(
  task: Task<Item>,
  o: Ops<Tensor>,
  trained: Map<string, tf.Variable>,
  batch: Item[],
  random: Random,
): { loss: number; gradients: Map<string, Tensor> } {
  let loss = 0;
  const gradients = new Map<string, Tensor>();
  for (const piece of boundedPieces(batch, task.lengthOf, task.maxArea)) {
    const share = piece.length / batch.length;
    const { value, grads } = tf.variableGrads(() => task.loss(o, piece, random).mul(share), [...trained.values()]);
    loss += value.dataSync()[0];
    for (const [name, variable] of trained) {
      const [sum, part] = [gradients.get(name), grads[variable.name]];
      if (!part) continue;
      gradients.set(name, sum ? sum.add(part) : part);
      if (sum) tf.dispose([sum, part]);
    }
  }
  return { loss, gradients };
}

const snapshot = (variables: Map<string, Tensor>): Weights =>
  new Map([...variables].map(([name, variable]) => [name, toWeight(variable)]));
