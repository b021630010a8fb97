// The request path: clean, read, predict, verify, calibrate.
import { KnowingError } from './errors.ts';
import { type Calibration, combine, logit, type Verification, verifierEvidence } from './scorers/combiner.ts';
import type { FirstStage, Prediction } from './scorers/knowing.ts';
import type { Verifier } from './scorers/verifier.ts';
import { acceptText } from './text/clean.ts';
import { literalsDiffer } from './text/literals.ts';
import { type Reading, readPair } from './text/reading.ts';
import type { Tokenizer } from './text/tokenizer.ts';
import { compareWording } from './text/wording.ts';
import type { Evidence, ModelInfo, Pair, Session, SessionOptions, Verdict, Warning } from './types.ts';

/** Pairs whose encodings are held at once. */
const CHUNK = 64;

/** A loaded model, ready for one session. */
export interface Stages {
  info: ModelInfo;
  tokenizer: Tokenizer;
  /** How many of a pair's tokens are not text. */
  specialTokens: number;
  firstStage: FirstStage;
  /** Absent when the session does not verify. */
  verifier?: Verifier;
  calibration: Calibration;
}

/** All that the models say of one pair. */
export interface Observation {
  reading: Reading;
  prediction: Prediction;
  verification?: Verification;
}

/** A caller's pair, cleaned and in canonical order, so that a swap cannot change one bit of its score. */
interface Accepted extends Pair {
  swapped: boolean;
  raw: Pair;
}

export function acceptPair(raw: Pair, prefix = ''): Accepted {
  const [a, b] = [acceptText(raw?.text_a, `${prefix}text_a`), acceptText(raw?.text_b, `${prefix}text_b`)];
  return b < a ? { text_a: b, text_b: a, swapped: true, raw } : { text_a: a, text_b: b, swapped: false, raw };
}

export function read({ tokenizer, info, specialTokens }: Stages, { text_a, text_b }: Pair): Reading {
  return readPair(tokenizer, text_a, text_b, info.max_tokens - specialTokens);
}

/** Runs the first stage on every pair, and the verifier on those that it does not plainly reject. */
export async function observe(stages: Stages, readings: readonly Reading[]): Promise<Observation[]> {
  const predictions = await stages.firstStage.predict(readings);
  const observations = readings.map((reading, index): Observation => ({ reading, prediction: predictions[index] }));
  const near = observations.filter(({ prediction }) => logit(prediction.raw_score) > stages.calibration.verifyFrom);
  if (stages.verifier && near.length > 0) {
    const pairs = near.map(({ reading: { text_a, text_b } }) => ({ text_a, text_b }));
    const isWord = (word: string): boolean => stages.tokenizer.encode(word).length === 1;
    for (const [index, judgement] of (await stages.verifier.judge(pairs)).entries()) {
      near[index].verification = {
        judgement,
        wording: compareWording(pairs[index].text_a, pairs[index].text_b, isWord),
      };
    }
  }
  return observations;
}

export function createSession(stages: Stages, options: SessionOptions): Session {
  const { info, tokenizer, specialTokens, firstStage, calibration } = stages;
  const threshold = options.threshold ?? info.threshold;

  async function checkChunk(pairs: Accepted[]): Promise<Verdict[]> {
    const readings = pairs.map((pair) => read(stages, pair));
    const settled = pairs.map((pair, index) => settle(pair, readings[index], options.strict));
    const open = readings.filter((_, index) => options.explain || settled[index] === undefined);
    const observed = new Map((await observe(stages, open)).map((one) => [one.reading, one]));

    return readings.map((reading, index) => {
      const observation = observed.get(reading) as Observation;
      const score = settled[index] ?? combine(calibration, observation.prediction, observation.verification);
      const warnings = new Set<Warning>(reading.warnings);
      if (settled[index] === undefined && observation.verification?.judgement.truncated) warnings.add('truncated');
      if (settled[index] === 0) warnings.add('literal_mismatch');
      return {
        paraphrase: score >= threshold,
        score,
        threshold,
        model: info.id,
        version: info.version,
        tokens: reading.ids_a.length + reading.ids_b.length + specialTokens,
        warnings: [...warnings],
        ...(options.explain && { evidence: evidenceOf(observation, pairs[index].swapped) }),
      };
    });
  }

  async function inChunks<In, Out>(items: In[], work: (chunk: In[]) => Promise<Out[]>): Promise<Out[]> {
    const results: Out[] = [];
    for (let start = 0; start < items.length; start += CHUNK) {
      options.signal?.throwIfAborted();
      results.push(...(await work(items.slice(start, start + CHUNK))));
    }
    return results;
  }

  return {
    model: info,
    threshold,
    async checkMany(pairs) {
      if (!Array.isArray(pairs)) throw new KnowingError('invalid_field', 'pairs must be an array.');
      const accepted = pairs.map((pair, index) => acceptPair(pair, pairs.length > 1 ? `pairs[${index}].` : ''));
      return inChunks(accepted, checkChunk);
    },
    async embed(texts) {
      const accepted = texts.map((text, index) => acceptText(text, `texts[${index}]`));
      const idsOf = (text: string): number[] => tokenizer.encode(text).slice(0, info.max_tokens - 2);
      return inChunks(accepted, (chunk) => firstStage.embed(chunk.map(idsOf)));
    },
  };
}

/** The score of a pair that needs no model. */
function settle({ raw, text_a, text_b }: Accepted, reading: Reading, strict = false): 0 | 1 | undefined {
  if (strict && (reading.hidesDifference || literalsDiffer(raw.text_a, raw.text_b))) return 0;
  return text_a === text_b ? 1 : undefined;
}

function evidenceOf({ prediction, verification }: Observation, swapped: boolean): Evidence {
  const { cosine: _, outlines, ...scores } = prediction;
  if (!verification) return { ...scores, outlines };
  const { judgement } = verification;
  const asAsked = swapped ? { ...judgement, forward: judgement.backward, backward: judgement.forward } : judgement;
  return { ...scores, verifier: verifierEvidence(asAsked), outlines };
}
