import { join } from 'node:path';
import { saturations } from '../../edge/core/knowledge/bm25.ts';
import { ByteReader } from '../../edge/core/knowledge/bytes.ts';
import type { LengthRun } from '../../edge/core/knowledge/directory.ts';
import { NAME_MARK } from '../../edge/core/knowledge/names/keys.ts';
import { bucketOf, splitRuns } from '../../edge/core/knowledge/postings.ts';
import { ByteWriter } from './byte-writer.ts';
import { readFrames } from './frames.ts';
import { countOutlines, type Numbering } from './numbering.ts';
import type { Part } from './part.ts';
import { readRedirects } from './redirects.ts';
import { type Piece, type Runs, splitTail, writeRuns } from './runs.ts';
import type { TableWriter } from './table-writer.ts';

/** The most postings that a term keeps in its bucket, where every query for it reads them. */
const HEAD_POSTINGS = 16_384;

/** Fills the two tables of postings, holding one bucket at a time, and gives the number of names in them. */
export async function mergePostings(
  parts: readonly Part[],
  numbering: Numbering,
  buckets: number,
  tables: { postings: TableWriter; tails: TableWriter },
): Promise<number> {
  let names = 0;
  const saturation = saturationByOutline(numbering.lengths);
  const [record, scratch] = [new ByteWriter(), new ByteWriter()];
  for (const pieces of piecesByBucket(parts, numbering, buckets)) {
    record.clear();
    const terms = [...Map.groupBy(pieces, (piece) => piece.term)].sort(([a], [b]) => (a < b ? -1 : 1));
    for (const [term, ofTerm] of terms) {
      const isName = term.startsWith(NAME_MARK);
      const runs = isName ? onceEach(joinPieces(ofTerm)) : joinPieces(ofTerm);
      if (isName) names++;
      const outlines = [...runs.values()].reduce((sum, run) => sum + run.length, 0);
      const split = outlines > HEAD_POSTINGS && splitTail(runs, HEAD_POSTINGS, (outline) => saturation[outline]);
      const tail = split ? 1 + (await tables.tails.add(writeRuns(scratch.clear(), split.tail).bytes)) : 0;
      writeRuns(scratch.clear(), split ? split.head : runs);
      record.string(term).varint(outlines).varint(tail).sized(scratch.bytes);
    }
    await tables.postings.add(record.bytes);
  }
  return names;
}

/** A lead and a redirect often give the same name. */
function onceEach(runs: Runs): Runs {
  const seen = new Set<number>();
  const isNew = (outline: number): boolean => seen.size < seen.add(outline).size;
  return new Map([...runs].sort(([a], [b]) => a - b).map(([kind, outlines]) => [kind, outlines.filter(isNew)]));
}

function saturationByOutline(lengths: LengthRun[]): Float32Array {
  const values = new Float32Array(countOutlines(lengths));
  let start = 0;
  for (const { saturation, count } of saturations(lengths)) {
    values.fill(saturation, start, start + count);
    start += count;
  }
  return values;
}

function* piecesByBucket(parts: readonly Part[], { numbers }: Numbering, buckets: number): Generator<Piece[]> {
  const readers = [
    ...parts.map((part, i) => readPieces(part, numbers[i], buckets)),
    ...readRedirects(parts, numbers, buckets),
  ];
  const next = readers.map((reader) => reader.next().value);
  for (let bucket = 0; bucket < buckets; bucket++) {
    const pieces: Piece[] = [];
    for (let part = 0; part < readers.length; part++) {
      for (let piece = next[part]; piece?.bucket === bucket; piece = next[part]) {
        pieces.push(piece);
        next[part] = readers[part].next().value;
      }
    }
    yield pieces;
  }
}

function* readPieces(part: Part, numbers: Uint32Array, buckets: number): Generator<Piece, undefined> {
  for (const frame of readFrames(join(part.folder, 'postings.bin'))) {
    const reader = new ByteReader(frame);
    yield { bucket: bucketOf(reader.varint(), buckets), term: reader.string(), runs: reader.sized(), numbers };
  }
}

function joinPieces(pieces: Piece[]): Runs {
  const joined = new Map<number, number[]>();
  for (const { runs, numbers } of pieces) {
    for (const { frequency, gaps } of splitRuns(runs)) {
      const outlines = joined.get(frequency) ?? [];
      joined.set(frequency, outlines);
      for (let local = 0; !gaps.done; ) {
        local += gaps.varint();
        outlines.push(numbers[local]);
      }
    }
  }
  return new Map(Array.from(joined, ([frequency, outlines]) => [frequency, new Uint32Array(outlines).sort()]));
}
