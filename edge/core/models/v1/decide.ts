// How model folders of formats 1 and 2 reach a score. They must keep giving their verdicts, so nothing in v1 may change.
import { mapWithPauses } from '../../work.ts';
import type { Decide, Predicted, Stages } from '../knowing/stages.ts';
import { logit } from '../probability.ts';
import { readBothWays, verifierEvidence } from './both-ways.ts';
import { type Calibration, combine, type Verification } from './combiner.ts';
import { directionsFor } from './reading-limits.ts';
import { compareWording } from './wording.ts';

/** All that the models say of one pair. */
export interface Observation extends Predicted {
  verification?: Verification;
}

/**
 * Verifies the pairs that the first stage does not plainly reject. Evidence shows both directions, so to `explain` a
 * pair that is read at all is read both ways.
 */
export async function observe(stages: Stages<Calibration>, pairs: readonly Predicted[]): Promise<Observation[]> {
  const { verifier, tokenizer, calibration, explain, work } = stages;
  if (!verifier) return [...pairs];

  const isWord = (word: string): boolean => tokenizer.encode(word).length === 1;
  const observations = await mapWithPauses(work, pairs, ({ reading, prediction }): Observation => {
    if (!(logit(prediction.raw_score) > calibration.verifyFrom)) return { reading, prediction };
    const wording = compareWording(reading.text_a, reading.text_b, isWord);
    const directions = directionsFor(reading, wording, calibration.effort);
    return { reading, prediction, verification: { wording, directions } };
  });
  const asked = observations.flatMap(({ reading: { text_a, text_b }, verification }) => {
    if (!verification?.directions.length) return [];
    const only = verification.directions.length === 1 && !explain ? verification.directions[0] : undefined;
    return [{ text_a, text_b, only, verification }];
  });
  const entailments = await readBothWays(verifier, asked, work);
  for (const [index, { verification }] of asked.entries()) verification.entailment = entailments[index];
  return observations;
}

export const decideV1: Decide<Calibration> = async (stages, pairs) =>
  (await observe(stages, pairs)).map(({ prediction, verification }) => {
    const entailment = verification?.entailment;
    const score = combine(stages.calibration, prediction, verification);
    return { score, verifier: entailment && verifierEvidence(entailment), truncated: entailment?.truncated };
  });
