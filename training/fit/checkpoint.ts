// A checkpoint is one safetensors file: tensors under `live/` and `best/`, and the rest in its metadata.
import { createHash } from 'node:crypto';
import type { Weight, Weights } from '../models/ops.ts';
import { readSafetensors, writeSafetensors } from '../models/safetensors.ts';

export const CHECKPOINT_FORMAT = 1;

export interface Checkpoint {
  /** A hash of the recipe, the data and the starting weights. */
  fingerprint: string;
  /** How many steps are done. */
  step: number;
  history: number[];
  /** The weights in training and the optimizer's moments. Empty once the run has finished. */
  live: Weights;
  /** The weights after the best epoch so far. */
  best: Weights;
}

export function fingerprintOf(settings: unknown, initial: Weights): string {
  const hash = createHash('sha256').update(JSON.stringify(settings));
  for (const { data } of initial.values()) hash.update(data);
  return hash.digest('hex');
}

export async function writeCheckpoint(path: string, { live, best, ...rest }: Checkpoint): Promise<void> {
  const under = (prefix: string, weights: Weights): [string, Weight][] =>
    [...weights].map(([name, weight]) => [`${prefix}/${name}`, weight]);
  await writeSafetensors(path, {
    weights: new Map([...under('live', live), ...under('best', best)]),
    metadata: { knowing: JSON.stringify({ format: CHECKPOINT_FORMAT, ...rest }) },
  });
}

export async function readCheckpoint(path: string, expectedFingerprint: string): Promise<Checkpoint> {
  const { weights, metadata } = await readSafetensors(path);
  const { format, fingerprint, step, history } = JSON.parse(metadata.knowing ?? '{}');
  if (format > CHECKPOINT_FORMAT) {
    throw new Error(
      `${path} has format ${format}, and this release reads formats up to ${CHECKPOINT_FORMAT}. Upgrade Knowing.`,
    );
  }
  if (fingerprint !== expectedFingerprint) {
    throw new Error(
      `${path} belongs to a run with another recipe or other data. Delete it, or name another folder with --runs.`,
    );
  }
  const under = (prefix: string): Weights =>
    new Map(
      [...weights]
        .filter(([name]) => name.startsWith(prefix))
        .map(([name, weight]) => [name.slice(prefix.length), weight]),
    );
  return { fingerprint, step, history, live: under('live/'), best: under('best/') };
}
