// A check from top to bottom: choose the texts' model, find what they say, read it, score it, and give the verdict.
import type { ServedManifest } from './artifacts/model.ts';
import { KnowingError } from './errors.ts';
import { inCallersTerms } from './evidence.ts';
import { definitionsFor, type Glossary, outsideCode, termsDiffer } from './knowledge/glossary/glossary.ts';
import { renamed, SURE } from './knowledge/names/links.ts';
import type { Model, PairReading, Scorer, Scoring } from './models/family.ts';
import { unreadLanguage } from './models/language.ts';
import { createOnce } from './once.ts';
import {
  acceptOnce,
  exactOnce,
  type Linked,
  type Prepared,
  preparePair,
  prepareText,
  requireTexts,
} from './prepare.ts';
import { canBeSaid } from './text/literals/accounts.ts';
import { type Exact, strictlyDiffer } from './text/strict.ts';
import type { ModelInfo, ModelVersion, Pair, Session, SessionOptions, Verdict, Warning } from './types.ts';
import { mapWithPauses, type Work } from './work.ts';

/** What is left of a score when each text has a term or an emoji that the other lacks. It keeps such pairs in order. */
const DIFFERENT_TERMS = 0.05;

/** With one of these, a score is a guess. */
const UNREAD: Warning[] = ['unsupported_language', 'unsupported_script'];

/** A model that may be asked for. */
export interface Served {
  info: ModelInfo;
  manifest: ServedManifest;
  model: Model;
}

export interface SessionParts {
  /** The model that the options name, or else the default. */
  first: Served;
  /** The model that answers for these texts, which are as the caller wrote them. */
  choose(texts: readonly string[]): Promise<Served>;
  named(model: ModelVersion): Promise<Served>;
  glossary: Glossary;
  work: Work;
  /** Pairs whose encodings are held at once. @default 64 */
  pairsAtOnce?: number;
}

/** Loads the first model now, and any other when a text needs it. */
export async function createSession(parts: SessionParts, options: SessionOptions): Promise<Session> {
  const { first, choose, named, glossary, work, pairsAtOnce = 64 } = parts;
  const { strict = false, explain = false, verify = true, keepTokens = 4096 } = options;
  const { memo } = work;
  const reader = { memo, glossary, strict, ignore: options.ignore };
  const once = createOnce();
  const scorerOf = ({ info, model }: Served): Promise<Scorer> =>
    once(`scorer ${info.id}`, () => model.start({ verify, explain, keepTokens }, work));

  async function check(pairs: readonly Pair[], verify: boolean): Promise<Verdict[]> {
    if (!Array.isArray(pairs)) throw new KnowingError('invalid_field', 'pairs must be an array.');
    const assigned = await mapWithPauses(work, pairs, async (raw, index) => {
      requireTexts(memo, raw, pairs.length > 1 ? `pairs[${index}].` : '');
      const served = await choose([raw.text_a, raw.text_b]);
      return { served, item: preparePair(reader, served.manifest.format, raw) };
    });
    return inChunksByModel(assigned, pairsAtOnce, (served, chunk) => checkChunk(served, chunk, verify));
  }

  /** A glossary has the last word on its own terms. */
  async function linked(scorer: Scorer, pair: Prepared): Promise<Linked> {
    const links = pair.equal || termsDiffer(...pair.glossed) ? [] : await scorer.link?.([pair.text_a, pair.text_b]);
    return { ...pair, links: links?.filter(({ weight }) => !strict || weight > SURE) ?? [] };
  }

  function exactly({ raw, links }: Linked): [Exact, Exact] {
    const exact = (sent: string): Exact => {
      const { text, frame } = exactOnce(reader, sent);
      return { text: outsideCode(text, renamed(text, links)), frame };
    };
    return [exact(raw.text_a), exact(raw.text_b)];
  }

  async function checkChunk(served: Served, prepared: Prepared[], verify: boolean): Promise<Verdict[]> {
    const scorer = await scorerOf(served);
    const pairs = await mapWithPauses(work, prepared, (pair) => linked(scorer, pair));
    const defined = await mapWithPauses(work, pairs, ({ text_a, text_b, glossed, links }) => ({
      text_a: renamed(text_a, links),
      text_b: renamed(text_b, links),
      definitions: definitionsFor(glossary, ...glossed, memo),
    }));
    const read = await scorer.read(defined);
    const readings = await mapWithPauses(work, pairs, (pair, index) => withWarnings(served, pair, read[index]));
    const settled = await mapWithPauses(work, pairs, (pair, index) => settle(pair, readings[index], scorer));
    const open = readings.filter((_, index) => explain || settled[index] === undefined);
    const scorings = await scorer.score(open, verify);
    return mapWithPauses(work, pairs, (pair, index) => {
      const reading = readings[index];
      const scoring = scorings[open.indexOf(reading)];
      return verdictOf(served.info, pair, reading, settled[index], scoring);
    });
  }

  /** What the model cannot tell of itself. A pair that fits only without what its texts share was not read whole. */
  async function withWarnings(
    { model, info }: Served,
    { raw, uncut }: Prepared,
    reading: PairReading,
  ): Promise<PairReading> {
    const [a, b] = uncut ? await model.count(uncut, work) : [0, 0];
    const warnings: Warning[] = a + b > info.max_tokens ? ['truncated', ...reading.warnings] : [...reading.warnings];
    if (unreadLanguage(info, [raw.text_a, raw.text_b], memo)) warnings.push('unsupported_language');
    return { ...reading, warnings };
  }

  /** The score of a pair that needs no model. */
  function settle(
    pair: Linked,
    { hidesDifference, warnings }: PairReading,
    { isWord = canBeSaid }: Scorer,
  ): 0 | 1 | undefined {
    const { equal, conflict } = pair;
    const differ = (): boolean => strictlyDiffer(...exactly(pair), isWord, memo);
    const isGuess = !equal && warnings.some((warning) => UNREAD.includes(warning));
    if (strict && (hidesDifference || conflict || isGuess || differ())) return 0;
    return equal ? 1 : undefined;
  }

  /** A settled pair has a scoring only when it is to be explained. */
  function verdictOf(
    info: ModelInfo,
    pair: Linked,
    reading: PairReading,
    settled: 0 | 1 | undefined,
    scoring: Scoring,
  ): Verdict {
    const threshold = options.threshold ?? info.threshold;
    const share = pair.conflict || termsDiffer(...pair.glossed) ? DIFFERENT_TERMS : 1;
    const score = settled ?? pair.links.reduce((product, { weight }) => product * weight, scoring.score * share);
    const warnings = new Set(reading.warnings);
    if (settled === undefined && scoring.truncated) warnings.add('truncated');
    if (settled === 0) warnings.add('literal_mismatch');
    return {
      paraphrase: score >= threshold,
      score,
      threshold,
      model: info.id,
      version: info.version,
      tokens: reading.tokens,
      warnings: [...warnings],
      ...(explain && scoring.evidence && { evidence: inCallersTerms(scoring.evidence, pair, reader) }),
    };
  }

  async function embed(texts: readonly string[], model?: ModelVersion): Promise<Float32Array[]> {
    const served = model ? await named(model) : first;
    const assigned = await mapWithPauses(work, texts, (text, index) => {
      acceptOnce(memo, text, `texts[${index}]`);
      return { served, item: prepareText(reader, served.manifest.format, text) };
    });
    return inChunksByModel(assigned, pairsAtOnce, async (_, chunk) => (await scorerOf(served)).embed(chunk));
  }

  await scorerOf(first);
  return {
    model: first.info,
    threshold: options.threshold ?? first.info.threshold,
    glossary,
    ignore: options.ignore,
    work,
    checkMany: (pairs) => check(pairs, verify),
    screen: async (pairs) => (await check(pairs, false)).map(({ score }) => score),
    async withOneName(texts) {
      const links = (await (await scorerOf(first)).link?.(texts)) ?? [];
      return links.length > 0 ? texts.map((text) => renamed(text, links)) : undefined;
    },
    modelFor: async (texts) => (await choose(texts)).info,
    embed,
  };
}

/** Gives each model its own items, a chunk at a time, and returns the results in the items' order. */
async function inChunksByModel<Item, Result>(
  assigned: { served: Served; item: Item }[],
  size: number,
  run: (served: Served, chunk: Item[]) => Promise<Result[]>,
): Promise<Result[]> {
  const results = new Array<Result>(assigned.length);
  for (const served of new Set(assigned.map(({ served }) => served))) {
    const places = [...assigned.keys()].filter((place) => assigned[place].served === served);
    for (let start = 0; start < places.length; start += size) {
      const chunk = places.slice(start, start + size).map((place) => assigned[place].item);
      for (const [at, result] of (await run(served, chunk)).entries()) results[places[start + at]] = result;
    }
  }
  return results;
}
