import type { ModelManifest } from '../../artifacts/model.ts';
import { readPair } from '../../text/reading.ts';
import type { Tokenizer } from '../../text/tokenizer.ts';
import type { VerifierEvidence } from '../../types.ts';
import type { Memo, Work } from '../../work.ts';
import type { DefinedPair, PairReading } from '../family.ts';
import type { FirstStage, Prediction, Question } from './first-stage.ts';
import { SPECIAL_TOKENS } from './pair-encoder.ts';
import type { Verifier } from './verifier.ts';

/** A loaded Knowing model, ready for one session. */
export interface Stages<Calibration = unknown> {
  manifest: ModelManifest;
  tokenizer: Tokenizer;
  /** Finds a word in a script that the model does not read. */
  foreignWord: RegExp;
  firstStage: FirstStage;
  /** Absent when the pairs are not to be verified. */
  verifier?: Verifier;
  /** calibration.json, whose shape goes by the manifest's format. */
  calibration: Calibration;
  explain: boolean;
  work: Work;
}

export interface Predicted {
  reading: Question;
  prediction: Prediction;
}

export interface Decision {
  score: number;
  /** Absent when the verifier did not read the pair. */
  verifier?: VerifierEvidence;
  /** Whether the verifier read only part of it. */
  truncated?: boolean;
}

/** From the first stage's predictions to calibrated scores, asking the verifier what it needs to. */
export type Decide<Calibration> = (stages: Stages<Calibration>, pairs: readonly Predicted[]) => Promise<Decision[]>;

/** Fits a pair into the first stage's window. */
export function read({ manifest, tokenizer, foreignWord, work }: Stages, pair: DefinedPair): Question & PairReading {
  const memo: Memo = (kind, text, compute) => work.memo(`${kind} by ${manifest.id}`, text, compute);
  const special = SPECIAL_TOKENS[manifest.encoder];
  const reading = readPair(tokenizer, pair.text_a, pair.text_b, manifest.max_tokens - special, memo, foreignWord);
  return { ...reading, definitions: pair.definitions, tokens: reading.ids_a.length + reading.ids_b.length + special };
}

export async function predict({ firstStage }: Stages, readings: readonly Question[]): Promise<Predicted[]> {
  const predictions = await firstStage.predict(readings);
  return readings.map((reading, index) => ({ reading, prediction: predictions[index] }));
}
