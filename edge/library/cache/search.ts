// The part of a cache that runs models: it encodes texts, and finds the entry that means the same as one.
import { defaultsAmong, unreadLanguage } from '../../core/models/language.ts';
import { exactOnce } from '../../core/prepare.ts';
import { type Copies, ownPart, sentenceHashes } from '../../core/tasks/boilerplate.ts';
import { literalKey } from '../../core/tasks/literal-key.ts';
import { isBlank, isTooLong } from '../../core/text/clean.ts';
import { languagesDiffer, languagesOf } from '../../core/text/language.ts';
import type { Engine, ModelInfo, Session, SessionOptions } from '../../core/types.ts';
import { quantized } from '../../core/vectors.ts';
import { Catalogue, type Encoded, encodingOf } from './catalogue.ts';
import { digest, split } from './prompt.ts';
import type { Encoding, Entry } from './shelf.ts';

/** A wrong hit costs more than a miss, so unless the caller sets a threshold the model's own is raised to this. */
export const CACHE_THRESHOLD = 0.95;
/** How many entries a lookup may check for each form of its text. */
const CHECKS = 3;

export interface Found {
  id: string;
  entry: Entry;
  score: number;
}

export interface Search {
  catalogue: Catalogue;
  /** `earlier` is given back under this process's name, if it is by the model that would encode the text now. */
  encode(context: string, text: string, earlier?: Encoding): Promise<Encoding>;
  find(context: string, text: string, signal?: AbortSignal): Promise<Found | undefined>;
}

/** None for a text that only an exact repeat may match. */
async function modelOf(session: Session, text: string): Promise<ModelInfo | undefined> {
  if (isTooLong(text) || isBlank(text)) return undefined;
  const model = await session.modelFor([text]);
  return unreadLanguage(model, [text], session.work.memo) ? undefined : model;
}

/** `part` is the text, or what is left of it without the sentences that other entries have too. */
async function encodePart(session: Session, model: ModelInfo, text: string, part: string): Promise<Encoded> {
  const { glossary, ignore, work } = session;
  const said = exactOnce({ memo: work.memo, glossary, ignore }, part).text;
  const specifics = [languagesOf([said], work.memo)[0] ?? 'en', literalKey(said, work.memo)];
  return {
    vector: quantized((await session.embed([part], model))[0]),
    specifics: Buffer.from(digest(specifics, 'prompt'), 'base64url').readInt32LE(),
    sentences: [...new Set(sentenceHashes(session, text))],
  };
}

export async function createSearch(
  engine: Engine,
  given: SessionOptions,
  read: (id: string) => Promise<Entry | undefined>,
): Promise<Search> {
  const options = { ...given, strict: given.strict ?? true, explain: false, signal: undefined };
  const { model: first, glossary, ignore = [] } = await engine.session(options);
  const reading = digest([glossary.map(({ byKey }) => [...byKey.values()]), ignore.toSorted()], 'glossary');
  const spaceOf = ({ id, version }: ModelInfo): string => digest([id, version, reading], 'model');
  const models = (options.model ?? options.version) ? [first] : defaultsAmong(await engine.models());
  const by = digest(models.map(spaceOf), 'model');
  const catalogue = new Catalogue(by);

  async function encode(context: string, text: string, earlier?: Encoding): Promise<Encoding> {
    const session = await engine.session(options);
    const model = await modelOf(session, text);
    if (!model) return { by };
    const space = spaceOf(model);
    if (earlier?.space === space) return { ...earlier, by };
    const part = ownPart(session, text, catalogue.copiesIn(context, space) ?? new Map(), 1);
    return encodingOf(by, space, await encodePart(session, model, text, part ?? text));
  }

  /** The first entry with a preamble was encoded whole, and later ones without it, so both forms are looked for. */
  const formsOf = (session: Session, text: string, copies: Copies): Set<string> =>
    new Set([ownPart(session, text, copies, 1) ?? text, text]);

  async function find(context: string, text: string, signal?: AbortSignal): Promise<Found | undefined> {
    const session = await engine.session({ ...options, signal });
    const model = await modelOf(session, text);
    const copies = model && catalogue.copiesIn(context, spaceOf(model));
    if (!model || !copies) return undefined;
    const checked = new Set<string>();
    for (const form of formsOf(session, text, copies)) {
      const query = await encodePart(session, model, text, form);
      for (const id of catalogue.nearest(context, spaceOf(model), query, CHECKS)) {
        const entry = checked.has(id) ? undefined : await read(id);
        checked.add(id);
        const stored = entry && split(entry.prompt).text;
        // A question's translation means the same, but wants its answer in another language.
        if (!entry || !stored || languagesDiffer([text, stored], session.work.memo)) continue;
        const [{ score, threshold }] = await session.checkMany([{ text_a: text, text_b: stored }]);
        if (score >= (options.threshold ?? Math.max(threshold, CACHE_THRESHOLD))) return { id, entry, score };
      }
    }
    return undefined;
  }

  return { catalogue, encode, find };
}
