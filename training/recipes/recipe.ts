import type { EncoderKind } from '../../edge/core/scorers/pair-encoder.ts';
import type { SetName } from '../data/sets.ts';
import type { Schedule } from '../fit/schedule.ts';
import type { Mixing } from '../models/knowing.ts';

/** `smoke` takes a few steps to prove the path, `cpu` made the shipped models, and `gpu` is the full size. */
export type Profile = 'smoke' | 'cpu' | 'gpu';

/** The most pairs to take from each set, as a seeded sample. */
export type Mix = Partial<Record<SetName, number>>;

export interface Recipe {
  /** Names its checkpoints. */
  name: string;
  /** The id of the model that it makes. */
  id: string;
  /** A BERT or ALBERT checkpoint, on the hub or in a folder. */
  backbone: string;
  /** Trained first, and continued from. */
  after?: Recipe;
  encoder: EncoderKind;
  mixing: Mixing;
  /** Outline vectors come from the pack, or from the backbone with gradients, as in the paper. */
  outlineVectors: 'pack' | 'backbone';
  /** The gradient of a table lookup is dense, which a CPU cannot afford. */
  freezeWords: boolean;
  /**
   * The share of its training that the backbone keeps; the rest is its starting weights. Under 1, it gives up a little
   * on the sets that it trained on, and wins back what it knew of other domains.
   */
  blend: number;
  train: Mix;
  /** Validation pairs, which choose the epoch and the seed. */
  validate: Mix;
  /** Validation pairs, on which the combiner and the threshold are fitted. */
  calibrate: Mix;
  /** Test pairs, which give the card's figures. */
  test: Mix;
  schedule: Schedule;
  /** Each trains once, and the best on validation is exported. */
  seeds: number[];
}

/** The name of an owner's pairs in cards and figures. */
export const OWN_DATA = 'own-data';

/** How a shipped model is trained further on its owner's pairs. */
export interface FineTuning {
  schedule: Schedule;
  /** The project's own pairs, which join the owner's when the combiner is refitted so that it still sees reversals. */
  keepReversals: Mix;
  seed: number;
}
