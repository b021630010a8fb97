// An FAQ: wordings filed under intents. A message gets the intent that it shares with some of them, or none.
import { KnowingError } from '../errors.ts';
import { acceptOnce, prepareText } from '../prepare.ts';
import type { Entry, Session, SessionOptions, StoredCollection, Warning } from '../types.ts';
import { quantized } from '../vectors.ts';
import { mapWithPauses } from '../work.ts';
import { type Copies, countCopies, ownPart, sentenceHashes } from './boilerplate.ts';
import { encodeEntries, entryOf, listsToSearch } from './entries.ts';
import { CANDIDATES, type Classifier, fitClassifier, pointOf, signalsOf } from './faq/classifier.ts';
import { FAQ_THRESHOLD } from './faq/odds.ts';
import { weigh } from './faq/reversals.ts';
import { DEFAULT_TOP_N } from './match.ts';
import { spacesOf } from './spaces.ts';

export const MAX_SUGGESTIONS = CANDIDATES;

export interface FaqEntry {
  text: string;
  /** Entries that share it belong together: a name, an id or the answer itself. */
  intent: string;
}

export interface Suggestion {
  intent: string;
  /** The intent's wording that is nearest to the message. */
  text: string;
  confidence: number;
}

export interface FaqMatch {
  /** Null when the FAQ does not cover the message. */
  intent: string | null;
  /** The probability that the first suggestion is right. */
  confidence: number;
  /** The likeliest intents, best first, whether or not one reaches the threshold. */
  suggestions: Suggestion[];
  threshold: number;
  model: string;
  version: string;
  warnings: Warning[];
}

export interface FaqMatchOptions extends Pick<SessionOptions, 'verify' | 'signal'> {
  /** The confidence that an answer needs. @default 0.36 */
  threshold?: number;
  /** How many suggestions to give, up to 10. @default 3 */
  topN?: number;
}

export interface Faq<Result = FaqMatch> {
  match(text: string, options?: FaqMatchOptions): Promise<Result>;
}

/** Entries of one model, and the intent of each. Without intents, each text is its own. */
export type EncodedFaq = Pick<StoredCollection, 'entries' | 'intents'>;

/** The verifier's findings are in the evidence, and a message's own numbers do not change its intent. */
export const faqSessionOptions = (options: SessionOptions): SessionOptions => ({
  ...options,
  explain: true,
  strict: false,
  threshold: undefined,
});

const said = ({ work: { memo }, glossary, ignore, model }: Session, text: string): string =>
  prepareText({ memo, glossary, ignore }, model.format ?? 1, text);

interface Fitted {
  classifier: Classifier;
  copies: Copies;
}

/** By a list's first entry. A list that another model has embedded again has entries of its own. */
const fits = new WeakMap<Entry, Fitted>();

async function fitted(session: Session, { entries, intents }: EncodedFaq): Promise<Fitted> {
  const known = fits.get(entries[0]);
  if (known) return known;
  const copies: Copies = new Map();
  const wordings = await mapWithPauses(session.work, entries, (entry) => {
    const { index, text } = entry;
    countCopies(copies, entry.sentences ?? sentenceHashes(session, text));
    return { ...pointOf(said(session, text), entry), text, intent: intents?.[index] ?? text };
  });
  const fit = { classifier: fitClassifier(wordings), copies };
  fits.set(entries[0], fit);
  return fit;
}

function requireEntries({ work: { memo } }: Session, entries: readonly FaqEntry[]): void {
  if (!Array.isArray(entries) || entries.length === 0) {
    throw new KnowingError('invalid_field', 'entries must be an array of at least one {text, intent}.');
  }
  for (const [index, entry] of entries.entries()) {
    acceptOnce(memo, entry?.text, `entries[${index}].text`);
    if (typeof entry.intent === 'string' && entry.intent.trim() !== '') continue;
    throw new KnowingError('invalid_field', `entries[${index}].intent must be a string that is not empty.`);
  }
}

/** Encodes an FAQ with the model for its language, and fits its classifier. */
export async function encodeFaq(session: Session, given: readonly FaqEntry[]): Promise<EncodedFaq> {
  requireEntries(session, given);
  const [texts, intents] = [given.map(({ text }) => text), given.map(({ intent }) => intent)];
  const [{ model }] = await spacesOf(session, texts);
  const entries: Entry[] = [];
  for await (const entry of encodeEntries(session, [...texts.entries()], new Map(), model)) entries.push(entry);
  await fitted(session, { entries, intents });
  return { entries, intents };
}

function requireOptions({ threshold = FAQ_THRESHOLD, topN = DEFAULT_TOP_N }: FaqMatchOptions): void {
  if (!(typeof threshold === 'number' && threshold >= 0 && threshold <= 1)) {
    throw new KnowingError('invalid_field', `threshold must be a number from 0 to 1, not ${threshold}.`);
  }
  if (!(Number.isInteger(topN) && topN > 0 && topN <= MAX_SUGGESTIONS)) {
    throw new KnowingError('invalid_field', `topN must be a whole number from 1 to ${MAX_SUGGESTIONS}, not ${topN}.`);
  }
}

/** The intent of a message. The session has {@link faqSessionOptions}, and the glossary that encoded the FAQ. */
export async function matchFaq(
  session: Session,
  faq: EncodedFaq,
  text: string,
  { threshold = FAQ_THRESHOLD, topN = DEFAULT_TOP_N }: FaqMatchOptions = {},
): Promise<FaqMatch> {
  requireOptions({ threshold, topN });
  acceptOnce(session.work.memo, text, 'text');
  const { lists, isUnread } = await listsToSearch(session, faq.entries, text);
  const [entries] = lists;
  const encoder = entries[0].model ?? session.model;
  const { classifier, copies } = await fitted(session, { ...faq, entries });
  const [vector] = await session.embed([ownPart(session, text, copies) ?? text], encoder);
  const signals = signalsOf(classifier, pointOf(said(session, text), entryOf(0, text, quantized(vector))));

  const { confidences, warnings } = await weigh(session, text, signals, Math.min(threshold, FAQ_THRESHOLD));
  const suggestions = signals.candidates
    .map(({ intent, texts }, at) => ({ intent, text: texts[0], confidence: confidences[at] }))
    .sort((a, b) => b.confidence - a.confidence)
    .slice(0, topN);
  const [{ intent, confidence }] = suggestions;
  return {
    intent: confidence >= threshold ? intent : null,
    confidence,
    suggestions,
    threshold,
    model: encoder.id,
    version: encoder.version,
    warnings: [...new Set<Warning>(isUnread ? [...warnings, 'unsupported_language'] : warnings)],
  };
}

/** `options` are those of every match, but for their signal, which stops the fit. */
export async function createFaq(
  openSession: (options: SessionOptions) => Promise<Session>,
  entries: readonly FaqEntry[],
  options: SessionOptions,
): Promise<Faq> {
  requireOptions(options);
  const faq = await encodeFaq(await openSession(faqSessionOptions(options)), entries);
  return {
    async match(text, { threshold = options.threshold, topN, verify = options.verify, signal } = {}) {
      const session = await openSession(faqSessionOptions({ ...options, verify, signal }));
      return matchFaq(session, faq, text, { threshold, topN });
    },
  };
}
