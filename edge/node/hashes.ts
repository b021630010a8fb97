import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import type { FileList } from '../core/artifacts/files.ts';

/** A file's size and hash. Streamed, since a pack or a dump may not fit in memory. */
export async function describeFile(path: string): Promise<FileList[string]> {
  const hash = createHash('sha256');
  let bytes = 0;
  for await (const chunk of createReadStream(path)) {
    hash.update(chunk);
    bytes += chunk.length;
  }
  return { bytes, sha256: hash.digest('hex') };
}
