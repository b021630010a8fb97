// A redirect and its article may lie in different parts, so they meet in the merge. A part's redirects.bin has a frame
// for each name, by rising hash:   ┌ string term ┬ varint kind ┬ string title ┐
import { hash } from 'node:crypto';
import { join } from 'node:path';
import { sortedIndex } from 'es-toolkit/compat';
import type { FileList } from '../../edge/core/artifacts/files.ts';
import { ByteReader } from '../../edge/core/knowledge/bytes.ts';
import { canBeFound, termOfName } from '../../edge/core/knowledge/names/keys.ts';
import { bucketOf, hashTerm } from '../../edge/core/knowledge/postings.ts';
import { kindOfName } from './article.ts';
import { ByteWriter } from './byte-writer.ts';
import { readFrames } from './frames.ts';
import { bareTitle } from './other-names.ts';
import { type Piece, writeRuns } from './runs.ts';
import type { Redirects } from './sources/page.ts';

export const REDIRECTS_FILE = 'redirects.bin';

interface Part {
  folder: string;
  files: FileList;
}

export function writeRedirects(redirects: readonly Redirects[]): Uint8Array {
  const all = redirects.flatMap(({ names, to }) =>
    names
      .map(bareTitle)
      .filter(canBeFound)
      .map((name) => ({ term: termOfName(name), kind: kindOfName(name), to })),
  );
  const file = new ByteWriter();
  for (const { term, kind, to } of all.sort((a, b) => hashTerm(a.term) - hashTerm(b.term))) {
    const { bytes } = new ByteWriter().string(term).varint(kind).string(to);
    file.uint32(bytes.length).raw(bytes);
  }
  return file.bytes;
}

/** 48 bits. A wiki's link may have underscores for spaces, and a small first letter. */
function hashTitle(title: string): number {
  const spelled = title
    .replaceAll('_', ' ')
    .trim()
    .replace(/^./, (first) => first.toUpperCase());
  return hash('sha1', spelled, 'buffer').readUIntLE(0, 6);
}

/** Finds an outline's number by its title, in twelve bytes an outline. */
function indexTitles(parts: readonly Part[], numbers: Uint32Array[]): (title: string) => number | undefined {
  const hashes = new Float64Array(numbers.reduce((sum, { length }) => sum + length, 0));
  for (const [at, part] of parts.entries()) {
    let outline = 0;
    for (const record of readFrames(join(part.folder, 'outlines.bin')))
      hashes[numbers[at][outline++]] = hashTitle(new ByteReader(record).string());
  }
  const order = Uint32Array.from(hashes.keys()).sort((a, b) => hashes[a] - hashes[b]);
  hashes.sort();
  return (title) => {
    const wanted = hashTitle(title);
    const place = sortedIndex(hashes, wanted);
    return hashes[place] === wanted ? order[place] : undefined;
  };
}

/** The postings of each part's redirects. One whose article is not in the pack is dropped. */
export function readRedirects(
  parts: readonly Part[],
  numbers: Uint32Array[],
  buckets: number,
): Generator<Piece, undefined>[] {
  const redirecting = parts.filter(({ files }) => files[REDIRECTS_FILE]?.bytes > 0);
  if (redirecting.length === 0) return [];
  const numberOf = indexTitles(parts, numbers);
  return redirecting.map(function* ({ folder }): Generator<Piece, undefined> {
    for (const frame of readFrames(join(folder, REDIRECTS_FILE))) {
      const reader = new ByteReader(frame);
      const [term, kind, outline] = [reader.string(), reader.varint(), numberOf(reader.string())];
      const runs = writeRuns(new ByteWriter(), new Map([[kind, [0]]])).bytes;
      if (outline !== undefined) yield { bucket: bucketOf(hashTerm(term), buckets), term, runs, numbers: [outline] };
    }
  });
}
