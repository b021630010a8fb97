// What a deployment may add to an artifacts folder:
//
//   manifest.json             names them, as "glossary": true and "collections": ["faq"]
//   glossary.json             {format, entries: [{term, aliases, definition}]}
//   collections/<name>.json   {format, model, version, texts, vectors}: a byte a number, text after text, in base64.
//                             An FAQ is a collection that also has `intents`, one for each text.
import { z } from 'zod';
import { damaged, readManifest } from '../artifacts/files.ts';
import { KnowingError } from '../errors.ts';
import type { ReadFile } from '../host.ts';
import type { Entry, GlossaryEntry, StoredCollection } from '../types.ts';
import { entryOf } from './entries.ts';

export const GLOSSARY_FORMAT = 1;
/** Only an FAQ is written as 2, so that a release that knows no FAQs still opens the others. */
const COLLECTION_FORMAT = 2;

export const GLOSSARY_PATH = 'glossary.json';
export const collectionPath = (name: string): string => `collections/${name}.json`;

const glossarySchema = z.object({
  format: z.int(),
  entries: z.array(z.object({ term: z.string(), aliases: z.array(z.string()), definition: z.string() })),
});

const collectionSchema = z.object({
  format: z.int(),
  model: z.string(),
  version: z.string(),
  dimensions: z.int().min(0),
  texts: z.array(z.string()),
  intents: z.array(z.string()).optional(),
  vectors: z.string(),
});

export async function readBundledGlossary(read: ReadFile): Promise<GlossaryEntry[]> {
  return (await readManifest(read, GLOSSARY_PATH, glossarySchema, GLOSSARY_FORMAT)).entries;
}

/** The content of a collection's file. */
export function formatCollection({ model, version, entries, intents }: StoredCollection): string {
  const bytesOf = ({ vector }: Entry): string => String.fromCharCode(...Uint8Array.from(vector));
  return JSON.stringify({
    format: intents ? COLLECTION_FORMAT : 1,
    model,
    version,
    dimensions: entries[0]?.vector.length ?? 0,
    texts: entries.map(({ text }) => text),
    intents: intents && [...intents],
    vectors: btoa(entries.map(bytesOf).join('')),
  } satisfies z.infer<typeof collectionSchema>);
}

function decodeVectors(path: string, base64: string): Int8Array {
  try {
    const characters = atob(base64);
    return new Int8Array(characters.length).map((_, at) => characters.charCodeAt(at));
  } catch (cause) {
    throw damaged(path, 'its vectors are not base64', cause);
  }
}

export async function readCollection(read: ReadFile, name: string): Promise<StoredCollection> {
  const path = collectionPath(name);
  const { model, version, dimensions, texts, intents, vectors } = await readManifest(
    read,
    path,
    collectionSchema,
    COLLECTION_FORMAT,
  );
  const bytes = decodeVectors(path, vectors);
  if (bytes.length !== texts.length * dimensions) throw damaged(path, 'it does not have one vector for each text');
  if (intents && intents.length !== texts.length) throw damaged(path, 'it does not have one intent for each text');
  const encoder = { id: model, version };
  const entries = texts.map((text, at) => ({
    ...entryOf(at, text, bytes.subarray(at * dimensions, (at + 1) * dimensions)),
    model: encoder,
  }));
  return { model, version, entries, intents };
}

/** Vectors mean something only to the model that made them. */
export function requireVersion(name: string, { model, version }: StoredCollection, served?: string): void {
  if (version === served) return;
  const cause = `The collection ${name} was encoded by version ${version} of ${model}, which is not served`;
  throw new KnowingError('artifact_unavailable', `${cause}. Build it again with "knowing bundle".`);
}
