import type { Engine } from '../../edge/core/types.ts';

/** An isolate keeps every collection that it has been asked for, beside the model. */
const MAX_ENTRIES = 10_000;

/** Throws when the collections would not fit in a Worker. */
export async function requireFewEntries(engine: Engine): Promise<void> {
  let entries = 0;
  for (const name of await engine.collections()) entries += (await engine.collection(name)).entries.length;
  if (entries > MAX_ENTRIES) {
    throw new Error(`The collections have ${entries} entries, and a Worker takes ${MAX_ENTRIES}. Use "knowing serve".`);
  }
}
