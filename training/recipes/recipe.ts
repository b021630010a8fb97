import type { EncoderKind } from '../../edge/core/models/knowing/pair-encoder.ts';
import type { CorpusName, Teaching } from '../data/corpora.ts';
import type { Split } from '../data/example.ts';
import type { SetName } from '../data/sets.ts';
import type { Schedule } from '../fit/schedule.ts';
import type { Cut } from '../models/cut-vocabulary.ts';
import type { Mixing } from '../models/knowing.ts';

/** `smoke` takes a few steps to prove the path, `cpu` made the shipped models, and `gpu` is the full size. */
export type Profile = 'smoke' | 'cpu' | 'gpu';

/** The most pairs to take from each set, as a seeded sample. */
export type Mix = Partial<Record<SetName, number>>;

/** The id of an artifacts folder's verifier. */
export const DEFAULT_VERIFIER = 'verifier';

export const ALL = Number.POSITIVE_INFINITY;

export interface VerifierRound {
  /** Names its checkpoint. */
  name: string;
  /** A set that is in two of these is read twice. */
  train: Mix[];
  /** The most of the teachers' pairs to take of each kind. Without it, all. */
  taught?: Record<string, number>;
  /** The share of its multiplications that the verifier keeps when the round begins. */
  keep?: number;
  schedule: Schedule;
}

/** How a trained verifier is pruned, and then learns to give its old logits. */
export interface Thinning {
  /** Names its checkpoint. */
  name: string;
  /** The share of the multiplications that it keeps. */
  keep: number;
  train: Mix[];
  /** Pairs that no label comes with are drawn from these. */
  corpora: Teaching['corpora'];
  schedule: Schedule;
}

/** What is kept of a checkpoint's vocabulary. Much more would not fit in an isolate. */
export interface Vocabulary extends Cut {
  /** The text whose pieces it should have, where the checkpoint learned more languages than are wanted. */
  countedIn?: { corpora: CorpusName[]; sets: Mix };
}

/** How a pretrained model is taught to be a verifier. */
export interface VerifierRecipe {
  id: string;
  /** A DeBERTa-v3 entailment model or a BERT sentence encoder, on the hub or in a folder. */
  backbone: string;
  vocabulary: Vocabulary;
  teaching: Teaching;
  /** Each goes on from the one before. */
  rounds: VerifierRound[];
  thinning?: Thinning;
  validate: Mix;
}

/** How a backbone is pruned in rounds, and learns after each to give its old states on unlabelled text. */
export interface Distillation {
  /** Names its checkpoints. */
  name: string;
  /** The share of the multiplications that a round keeps of the one before, and how many texts it then reads. */
  rounds: { keep: number; texts: number }[];
  /** How many batches of texts decide what to prune. */
  probes: number;
  /** The sets whose training texts are read, and how many times. */
  pairs: Mix;
  repeats: number;
  /** The most sentences to take from each folder of `KNOWING_DATA/knowledge`. */
  sentences: Record<string, number>;
  validate: Mix;
  schedule: Schedule;
}

/** How an aligned model gets a knowledge head that sees which text each outline came from. */
export interface KnowledgeRecipe {
  /** Names its checkpoint. */
  name: string;
  /** How many pairs that turn on a term are made from the pack's leads. */
  terms: Record<Split, number>;
  /** A sample of ordinary pairs, whose scores it learns to leave alone. */
  held: { sets: Mix; teaching: Teaching; pairs: number };
  schedule: Schedule;
}

export interface Recipe {
  /** Names its checkpoints. */
  name: string;
  /** The id of the model that it makes. */
  id: string;
  /** A BERT or ALBERT checkpoint, on the hub or in a folder. */
  backbone: string;
  /** Its ISO 639-1 codes. A model of other languages than English retrieves no outlines. @default ['en'] */
  languages?: string[];
  vocabulary?: Vocabulary;
  distil?: Distillation;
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
  /** The most of the teachers' pairs to train on too. */
  taught?: { teaching: Teaching; pairs: number };
  /** Trained last, on the frozen encoder. Without one, the model keeps the paper's knowledge head. */
  knowledge?: KnowledgeRecipe;
  /** Trained beside the first stage. Without one, the model gets the verifier of the artifacts folder. */
  verifier?: VerifierRecipe;
  /** Validation pairs, which choose the epoch and the seed. */
  validate: Mix;
  /** Validation pairs, on which the calibration and the threshold are fitted. */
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
  verifierSchedule: Schedule;
  /** The project's own pairs. As many join the owner's in the verifier's training, so that it forgets no reversal. */
  rehearse: Mix;
  /** Others, which join the owner's in the calibration. */
  keepReversals: Mix;
  seed: number;
}
