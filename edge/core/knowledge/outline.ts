import { ByteReader } from './bytes.ts';
import type { Outline } from './retriever.ts';

/** A title as wikis write it in a URL. */
export const titleUrl = (prefix: string, title: string): string =>
  prefix + encodeURIComponent(title.replaceAll(' ', '_')).replace(/%(2C|2F|3A)/g, decodeURIComponent);

/**
 * Reads a record of the outlines table. The URL and the text may be empty. The vector has no scale, as only its
 * direction matters.
 *
 *     ┌ string title ┬ string url ┬ string text ┬ sized int8 vector ┐
 */
export function decodeOutline(record: Uint8Array, bm25: number, urlPrefix?: string): Outline {
  const reader = new ByteReader(record);
  const title = reader.string();
  const url = reader.string() || (urlPrefix && titleUrl(urlPrefix, title));
  const text = reader.string();
  return { title, ...(url && { url }), ...(text && { text }), bm25, vector: unitVector(reader.sized()) };
}

function unitVector(bytes: Uint8Array): Float32Array {
  const vector = new Float32Array(new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length));
  let squares = 0;
  for (let i = 0; i < vector.length; i++) squares += vector[i] * vector[i];
  const norm = Math.sqrt(squares) || 1;
  for (let i = 0; i < vector.length; i++) vector[i] /= norm;
  return vector;
}
