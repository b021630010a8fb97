// Scores one model of the candidate beside the live one, on the same pairs.

import type { Precision } from '../../edge/core/host.ts';
import { seededRandom, shuffled } from '../../edge/core/random.ts';
import type { Pair, Verdict } from '../../edge/core/types.ts';
import type { Scored } from '../../edge/evaluation/classification.ts';
import { mcNemar } from '../../edge/evaluation/mcnemar.ts';
import { nodeHost } from '../../edge/node/host.ts';
import { closableEngine } from '../../edge/origin/engine.ts';
import { agreement, figuresOf, rounded } from '../../training/evaluate/figures.ts';
import { rememberingVerifier } from '../../training/evaluate/remember.ts';
import { mapWithProgress } from '../../training/progress.ts';
import { hashOf } from './files.ts';
import type { Labelled } from './intake.ts';

const AGREEMENT_PAIRS = 500;

/** A figure of each side. `live` is absent for what the live release does not have. */
export interface Sides<T> {
  live?: T;
  candidate: T;
}

export interface Exam {
  name: string;
  kind: 'validation' | 'suite' | 'frozen';
  pairs: Labelled[];
  /** Replaces each model's own. */
  threshold?: number;
}

export interface Result extends Omit<Exam, 'pairs'>, Sides<Record<string, number>> {
  sha256: string;
  /** McNemar's p-value: how easily chance would give the difference in accuracy. */
  p?: number;
}

export interface Quality {
  results: Result[];
  /** The share of those pairs on which the candidate's int8 and float graphs give one verdict. */
  int8: { pairs: number; agreement: number };
}

/** `memory` keeps the verifier's judgements, which are most of the work and the same for both sides. */
async function verdictsOf(
  { artifacts, model, memory }: { artifacts: string; model: string; memory: string },
  title: string,
  pairs: readonly Pair[],
  precision: Precision = 'int8',
): Promise<Verdict[]> {
  const host = await nodeHost({ artifacts, threads: Number(process.env.TF_NUM_INTRAOP_THREADS) || undefined });
  const { engine, close } = closableEngine({ ...host, precision }, (tracked) => ({
    openVerifier: (name) => rememberingVerifier({ ...tracked, precision: 'int8' }, name, memory),
  }));
  try {
    const session = await engine.session({ model });
    return await mapWithProgress(`Scoring with ${title} ${model}`, pairs, (some) => session.checkMany(some));
  } finally {
    await close();
  }
}

function resultOf({ pairs, ...exam }: Exam, candidate: Verdict[], live?: Verdict[]): Result {
  const thresholdOf = (verdicts: Verdict[]): number => exam.threshold ?? verdicts[0].threshold;
  const rowsOf = (verdicts: Verdict[]): Scored[] =>
    verdicts.map(({ score }, at) => ({ score, label: pairs[at].label }));
  const figures = (verdicts: Verdict[]): Record<string, number> => figuresOf(rowsOf(verdicts), thresholdOf(verdicts));
  const result = { ...exam, sha256: hashOf(pairs), candidate: figures(candidate) };
  if (!live) return result;
  const [wasRight, isRight] = [live, candidate].map((verdicts) =>
    rowsOf(verdicts).map(({ score, label }) => score >= thresholdOf(verdicts) === (label === 1)),
  );
  const lost = wasRight.filter((was, at) => was && !isRight[at]).length;
  const won = isRight.filter((is, at) => is && !wasRight[at]).length;
  return { ...result, live: figures(live), p: rounded(mcNemar(lost, won)) };
}

/** `folders` are the two artifacts folders. */
export async function compareQuality(
  model: string,
  folders: Sides<string>,
  exams: Exam[],
  memory: string,
): Promise<Quality> {
  const pairs = exams.flatMap((exam) => exam.pairs);
  const candidate = { artifacts: folders.candidate, model, memory };
  const now = await verdictsOf(candidate, "the candidate's", pairs);
  const before = folders.live
    ? await verdictsOf({ ...candidate, artifacts: folders.live }, 'the live', pairs)
    : undefined;

  let end = 0;
  const results = exams.map((exam) => {
    const start = end;
    end += exam.pairs.length;
    return resultOf(exam, now.slice(start, end), before?.slice(start, end));
  });

  const sample = shuffled([...pairs.keys()], seededRandom(1)).slice(0, AGREEMENT_PAIRS);
  const asked = sample.map((at) => pairs[at]);
  const floats = await verdictsOf(candidate, "the float graphs of the candidate's", asked, 'float');
  const same = agreement(
    sample.map((at) => now[at].paraphrase),
    floats.map(({ paraphrase }) => paraphrase),
  );
  return { results, int8: { pairs: sample.length, agreement: rounded(same) } };
}
