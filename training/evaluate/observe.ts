// Exported files are evaluated by the code that serves them.
import { readModelJson, readModelManifest } from '../../edge/core/artifacts/model.ts';
import { createEngine } from '../../edge/core/engine.ts';
import type { Host } from '../../edge/core/host.ts';
import { type Calibration, unverifiedScore } from '../../edge/core/models/knowing/decide.ts';
import type { CheckOptions, Verdict } from '../../edge/core/types.ts';
import type { Scored } from '../../edge/evaluation/classification.ts';
import type { Example } from '../data/example.ts';
import { mapWithProgress } from '../progress.ts';
import { rememberingVerifier } from './remember.ts';

export interface Observed extends Verdict {
  example: Example;
  /** The score that `verify: false` would give. */
  unverified: number;
}

export interface Observing extends Pick<CheckOptions, 'model' | 'verify'> {
  /** Where the verifier's answers are kept. */
  runs: string;
}

/** Checks each pair with one model, by default the folder's first, and asks for the evidence. */
export async function observe(
  title: string,
  host: Host,
  examples: readonly Example[],
  { runs, model, verify }: Observing,
): Promise<Observed[]> {
  const engine = createEngine(host, { openVerifier: (name) => rememberingVerifier(host, name, runs) });
  const id = model ?? (await engine.models())[0].id;
  const session = await engine.session({ model: id, verify, explain: true });
  const manifest = await readModelManifest(host.read, id);
  const calibration = await readModelJson<Calibration>(host.read, manifest, 'calibration.json');
  const verdicts = await mapWithProgress(title, examples, session.checkMany);
  return verdicts.map((verdict, index) => {
    const { score, evidence } = verdict;
    const unverified = evidence?.verifier && score < 1 ? unverifiedScore(calibration, evidence.raw_score) : score;
    return { ...verdict, example: examples[index], unverified };
  });
}

export const scoredBy = (observed: readonly Observed[], scoreOf: (one: Observed) => number): Scored[] =>
  observed.map((one) => ({ score: scoreOf(one), label: one.example.label, group: one.example.group }));

/** The scores that a check gives, with or without the verifier. */
export const servedScores = (observed: readonly Observed[], verify = true): Scored[] =>
  scoredBy(observed, ({ score, unverified }) => (verify ? score : unverified));
