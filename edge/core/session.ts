// The request path: clean, read, predict, verify, calibrate.
import { KnowingError } from './errors.ts';
import {
  definitionsFor,
  type Glossary,
  type Glossed,
  gloss,
  glossLiterally,
  termsDiffer,
} from './knowledge/glossary/glossary.ts';
import type { FirstStage, Prediction, Question } from './models/knowing/first-stage.ts';
import type { Case, Verifier } from './models/v1/both-ways.ts';
import { type Calibration, combine, logit, type Verification, verifierEvidence } from './models/v1/combiner.ts';
import { directionsFor } from './models/v1/reading-limits.ts';
import { compareWording } from './models/v1/wording.ts';
import { acceptText } from './text/clean.ts';
import { literalsDiffer } from './text/literals.ts';
import { type Reading, readPair } from './text/reading.ts';
import type { Tokenizer } from './text/tokenizer.ts';
import type {
  Evidence,
  GlossaryEvidence,
  ModelInfo,
  Pair,
  Session,
  SessionOptions,
  Verdict,
  Warning,
} from './types.ts';

/** Pairs whose encodings are held at once. */
const CHUNK = 64;

/** What is left of a score when each text has a term that the other lacks. It keeps the order of such pairs. */
const DIFFERENT_TERMS = 0.05;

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
  glossary?: Glossary;
}

/** All that the models say of one pair. */
export interface Observation {
  reading: Reading;
  prediction: Prediction;
  verification?: Verification;
}

/** A caller's pair, cleaned, glossed and in canonical order, so that a swap cannot change one bit of its score. */
export interface Accepted extends Pair {
  swapped: boolean;
  raw: Pair;
  /** In the caller's order. */
  glossed: [Glossed, Glossed];
}

export function acceptPair(raw: Pair, prefix = '', glossary: Glossary = []): Accepted {
  const [a, b] = [acceptText(raw?.text_a, `${prefix}text_a`), acceptText(raw?.text_b, `${prefix}text_b`)];
  const glossed: Accepted['glossed'] = [gloss(glossary, a), gloss(glossary, b)];
  const swapped = glossed[1].text < glossed[0].text;
  const [first, second] = swapped ? glossed.toReversed() : glossed;
  return { text_a: first.text, text_b: second.text, swapped, raw, glossed };
}

export function acceptPairs(pairs: readonly Pair[], glossary: Glossary = []): Accepted[] {
  if (!Array.isArray(pairs)) throw new KnowingError('invalid_field', 'pairs must be an array.');
  return pairs.map((pair, index) => acceptPair(pair, pairs.length > 1 ? `pairs[${index}].` : '', glossary));
}

/** A caller's texts, cleaned and glossed. */
export function acceptTexts(texts: readonly string[], glossary: Glossary = []): string[] {
  return texts.map((text, index) => gloss(glossary, acceptText(text, `texts[${index}]`)).text);
}

export const termsFactor = ({ glossed }: Accepted): number => (termsDiffer(...glossed) ? DIFFERENT_TERMS : 1);

export async function inChunks<In, Out>(
  items: In[],
  signal: AbortSignal | undefined,
  work: (chunk: In[]) => Promise<Out[]>,
): Promise<Out[]> {
  const results: Out[] = [];
  for (let start = 0; start < items.length; start += CHUNK) {
    signal?.throwIfAborted();
    results.push(...(await work(items.slice(start, start + CHUNK))));
  }
  return results;
}

export function read({ tokenizer, info, specialTokens }: Stages, { text_a, text_b }: Pair): Reading {
  return readPair(tokenizer, text_a, text_b, info.max_tokens - specialTokens);
}

/**
 * Runs the first stage on every pair, and verifies those that it does not plainly reject. Evidence shows both
 * directions, so to `explain` a pair that is read at all is read both ways.
 */
export async function observe(stages: Stages, readings: readonly Question[], explain = false): Promise<Observation[]> {
  const { verifier, tokenizer, calibration } = stages;
  const predictions = await stages.firstStage.predict(readings);
  const observations = readings.map((reading, index): Observation => ({ reading, prediction: predictions[index] }));
  if (!verifier) return observations;

  const isWord = (word: string): boolean => tokenizer.encode(word).length === 1;
  const cases = new Map<Verification, Case>();
  for (const one of observations.filter(({ prediction }) => logit(prediction.raw_score) > calibration.verifyFrom)) {
    const { text_a, text_b } = one.reading;
    const wording = compareWording(text_a, text_b, isWord);
    const directions = directionsFor(one.reading, wording, calibration.effort);
    const only = directions.length === 1 && !explain ? directions[0] : undefined;
    one.verification = { wording, directions };
    if (directions.length > 0) cases.set(one.verification, { text_a, text_b, only });
  }
  const judgements = cases.size > 0 ? await verifier.judge([...cases.values()]) : [];
  for (const [index, verification] of [...cases.keys()].entries()) verification.judgement = judgements[index];
  return observations;
}

export function createSession(stages: Stages, options: SessionOptions): Session {
  const { info, tokenizer, specialTokens, firstStage, calibration, glossary = [] } = stages;
  const threshold = options.threshold ?? info.threshold;

  function scoreOf(pair: Accepted, { prediction, verification }: Observation): number {
    return combine(calibration, prediction, verification) * termsFactor(pair);
  }

  async function checkChunk(pairs: Accepted[], verifier?: Verifier): Promise<Verdict[]> {
    const readings = pairs.map((pair) => ({
      ...read(stages, pair),
      definitions: definitionsFor(glossary, ...pair.glossed),
    }));
    const settled = pairs.map((pair, index) => settle(pair, readings[index], glossary, options.strict));
    const open = readings.filter((_, index) => options.explain || settled[index] === undefined);
    const observations = await observe({ ...stages, verifier }, open, options.explain);
    const observed = new Map(observations.map((one) => [one.reading, one]));

    return readings.map((reading, index) => {
      const observation = observed.get(reading) as Observation;
      const score = settled[index] ?? scoreOf(pairs[index], observation);
      const warnings = new Set<Warning>(reading.warnings);
      if (settled[index] === undefined && observation.verification?.judgement?.truncated) warnings.add('truncated');
      if (settled[index] === 0) warnings.add('literal_mismatch');
      return {
        paraphrase: score >= threshold,
        score,
        threshold,
        model: info.id,
        version: info.version,
        tokens: reading.ids_a.length + reading.ids_b.length + specialTokens,
        warnings: [...warnings],
        ...(options.explain && { evidence: evidenceOf(observation, pairs[index]) }),
      };
    });
  }

  const checkAll = async (pairs: readonly Pair[], verifier?: Verifier): Promise<Verdict[]> =>
    inChunks(acceptPairs(pairs, glossary), options.signal, (chunk) => checkChunk(chunk, verifier));

  return {
    model: info,
    threshold,
    glossary,
    checkMany: (pairs) => checkAll(pairs, stages.verifier),
    screen: async (pairs) => (await checkAll(pairs)).map(({ score }) => score),
    async embed(texts) {
      const idsOf = (text: string): number[] => tokenizer.encode(text).slice(0, info.max_tokens - 2);
      return inChunks(acceptTexts(texts, glossary), options.signal, (chunk) => firstStage.embed(chunk.map(idsOf)));
    },
  };
}

/** The score of a pair that needs no model. */
export function settle(
  { raw, text_a, text_b }: Accepted,
  reading: Pick<Reading, 'hidesDifference'>,
  glossary: Glossary,
  strict = false,
): 0 | 1 | undefined {
  const literally = (text: string): string => glossLiterally(glossary, text);
  if (strict && (reading.hidesDifference || literalsDiffer(literally(raw.text_a), literally(raw.text_b)))) return 0;
  return text_a === text_b ? 1 : undefined;
}

function termsUsed([a, b]: Accepted['glossed']): GlossaryEvidence[] {
  return Array.from(new Set([...a.uses.keys(), ...b.uses.keys()]), (term) => ({
    term: term.term,
    ...(a.uses.has(term) && { text_a: a.uses.get(term) }),
    ...(b.uses.has(term) && { text_b: b.uses.get(term) }),
  }));
}

function evidenceOf({ prediction, verification }: Observation, { swapped, glossed }: Accepted): Evidence {
  const { cosine: _, outlines, unmatched, ...scores } = prediction;
  const glossary = termsUsed(glossed);
  const knowledge = {
    outlines,
    ...(unmatched && { unmatched: swapped ? { text_a: unmatched.text_b, text_b: unmatched.text_a } : unmatched }),
    ...(glossary.length > 0 && { glossary }),
  };
  const judgement = verification?.judgement;
  if (!judgement) return { ...scores, ...knowledge };
  const asAsked = swapped ? { ...judgement, forward: judgement.backward, backward: judgement.forward } : judgement;
  return { ...scores, verifier: verifierEvidence(asAsked), ...knowledge };
}
