// A list's texts as vectors, and which of those a text may be compared with.
import { unreadLanguage } from '../models/language.ts';
import type { Entry, ModelInfo, Session } from '../types.ts';
import { quantized } from '../vectors.ts';
import { mapWithPauses } from '../work.ts';
import { type Copies, countCopies, embedOwnParts, sentenceHashes } from './boilerplate.ts';
import { embeddingBy, spacesOf } from './spaces.ts';

/** The longest list that is embedded again, during a match, for a text that its own model does not read. */
export const MAX_EMBEDDED_AGAIN = 500;

export function entryOf(index: number, text: string, vector: Int8Array): Entry {
  let squares = 0;
  for (let i = 0; i < vector.length; i++) squares += vector[i] * vector[i];
  return { index, text, vector, length: Math.sqrt(squares) || 1 };
}

/**
 * Encodes texts, given with their indices, a batch at a time, and each by `model` or else by the one for its language.
 * `copies` counts the sentences of the list so far.
 */
export async function* encodeEntries(
  session: Session,
  texts: readonly [number, string][],
  copies: Copies = new Map(),
  model?: ModelInfo,
): AsyncGenerator<Entry> {
  const raws = texts.map(([, text]) => text);
  const hashes = await mapWithPauses(session.work, raws, (text) => sentenceHashes(session, text));
  for (const own of hashes) countCopies(copies, own);
  for (const space of model ? [{ model, places: [...raws.keys()] }] : await spacesOf(session, raws)) {
    const own = space.places.map((place) => raws[place]);
    for await (const [at, vector] of embedOwnParts(embeddingBy(session, space.model), own, copies)) {
      const place = space.places[at];
      yield { ...entryOf(...texts[place], quantized(vector)), model: space.model, sentences: hashes[place] };
    }
  }
}

async function embeddedAgain(session: Session, entries: Entry[], model: ModelInfo): Promise<Entry[]> {
  const lacking = entries.filter(({ again }) => again?.model?.id !== model.id);
  const texts = lacking.map(({ text }, at): [number, string] => [at, text]);
  for await (const again of encodeEntries(session, texts, new Map(), model)) {
    const entry = lacking[again.index];
    entry.again = { ...again, index: entry.index };
  }
  return entries.map(({ again }) => again as Entry);
}

/**
 * The entries in lists of one model each. An English list is embedded again for a text in another language, unless it
 * is too long: then it is searched by a model that does not read the text, which `isUnread` says.
 */
export async function listsToSearch(
  session: Session,
  entries: Iterable<Entry>,
  text: string,
): Promise<{ lists: Entry[][]; isUnread: boolean }> {
  const byModel = new Map<string, Entry[]>();
  for (const entry of entries) {
    const { id } = entry.model ?? session.model;
    byModel
      .set(id, byModel.get(id) ?? [])
      .get(id)
      ?.push(entry);
  }
  const lists: Entry[][] = [];
  let isUnread = false;
  for (const [id, list] of byModel) {
    const pair = [text, list[0].text];
    const reader = await session.modelFor(pair);
    const needsReader =
      reader.id !== id && reader.languages.length > 1 && !unreadLanguage(reader, pair, session.work.memo);
    const isTooLong = list.length > MAX_EMBEDDED_AGAIN;
    lists.push(needsReader && !isTooLong ? await embeddedAgain(session, list, reader) : list);
    isUnread ||= needsReader && isTooLong;
  }
  return { lists, isUnread };
}
