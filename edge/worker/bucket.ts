import type { ByteRange } from '../core/host.ts';
import { LOAD_DEADLINE_MS, within } from './deadline.ts';

/** The optional R2 binding. A Worker that has it reads every pack from there, under the paths of an artifacts folder. */
export const BUCKET_BINDING = 'KNOWLEDGE';
export const BUCKET_PREFIX = 'knowledge/';

/** What is used of an R2 binding. */
export interface Bucket {
  get(key: string, options: { range?: ByteRange }): Promise<{ arrayBuffer(): Promise<ArrayBuffer> } | null>;
}

/** Reads an object, or part of one. */
export function readObject(bucket: Bucket, key: string, range?: ByteRange): Promise<Uint8Array> {
  async function read(): Promise<Uint8Array> {
    const object = await bucket.get(key, { range });
    if (!object) throw new Error(`The bucket has no ${key}.`);
    return new Uint8Array(await object.arrayBuffer());
  }
  return within(LOAD_DEADLINE_MS, read(), () => {
    throw new Error(`The bucket did not give ${key} in time.`);
  });
}
