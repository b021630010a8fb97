// The rows of a list as a search for duplicates sees them: each distinct one once, as cells with their vectors.
import { KnowingError } from '../errors.ts';
import { acceptOnce, exactOnce } from '../prepare.ts';
import { isBlank } from '../text/clean.ts';
import type { Exact } from '../text/strict.ts';
import type { Session } from '../types.ts';
import { dot, unitVector } from '../vectors.ts';
import { type Copies, embedOwnParts } from './boilerplate.ts';
import type { Encoded } from './candidates.ts';
import { literalKey } from './literal-key.ts';

/** A text, or the texts of several columns. An empty or missing cell equals only another such. */
export type Row = string | readonly string[];

/** One distinct text as `strict` compares it. Rows that have the same text share it. */
export interface Cell extends Exact {
  id: number;
  /** As the caller wrote it, for the session. */
  raw: string;
}

export interface DistinctRow {
  /** By column, without the empty ones. */
  cells: Map<number, Cell>;
  /** The place of each of its copies. */
  indices: number[];
}

export interface EncodedRow extends DistinctRow, Encoded {
  /** Of its cells, by column. */
  vectors: Map<number, Float32Array>;
}

/** The lists are read as one, end to end. Their names are for errors. */
export async function distinctRows(
  { glossary, ignore, work: { memo, pause } }: Session,
  lists: Record<string, readonly Row[]>,
  strict: boolean,
): Promise<DistinctRow[]> {
  const known = new Map<string, Cell>();
  function cellOf(raw: string, field: string): Cell {
    const cleaned = acceptOnce(memo, raw, field);
    // Clean-up hides differences that strict must see, such as the indentation of code.
    const key = strict ? raw : cleaned;
    const cell = known.get(key) ?? { id: known.size, raw, ...exactOnce({ memo, glossary, ignore }, raw) };
    known.set(key, cell);
    return cell;
  }
  function cellsOf(row: Row, field: string): [number, Cell][] {
    if (typeof row === 'string') return [[0, cellOf(row, field)]];
    if (!Array.isArray(row)) throw new KnowingError('invalid_field', `${field} must be a string or a list of strings.`);
    return [...row.entries()]
      .filter(([, text]) => typeof text !== 'string' || !isBlank(text))
      .map(([column, text]) => [column, cellOf(text, `${field}[${column}]`)]);
  }

  const distinct = new Map<string, DistinctRow>();
  let index = 0;
  for (const [name, rows] of Object.entries(lists)) {
    for (const [place, row] of rows.entries()) {
      await pause();
      const cells = cellsOf(row, `${name}[${place}]`);
      const key = cells.map(([column, { id }]) => `${column}:${id}`).join();
      const first = distinct.get(key) ?? { cells: new Map(cells), indices: [] };
      distinct.set(key, first);
      first.indices.push(index++);
    }
  }
  return [...distinct.values()];
}

export const cellsIn = (rows: readonly DistinctRow[]): Cell[] => [
  ...new Set(rows.flatMap(({ cells }) => [...cells.values()])),
];

/** Each column's vector is turned by its own number of places, so that in the sum a cell meets only its like. */
function rowVector(vectors: EncodedRow['vectors']): Float32Array {
  const [first] = vectors.values();
  if (vectors.size === 1 && vectors.has(0)) return first;
  const sum = new Float32Array(first.length);
  for (const [column, vector] of vectors) {
    for (let at = 0; at < sum.length; at++) sum[(at + column) % sum.length] += vector[at];
  }
  return unitVector(sum);
}

/** Rows that are not empty, in order, encoded as they are asked for. */
export async function* encodeRows(
  session: Session,
  rows: readonly DistinctRow[],
  copies: Copies,
): AsyncGenerator<EncodedRow> {
  const all = cellsIn(rows);
  const raws = all.map(({ raw }) => raw);
  const coming = embedOwnParts(session, raws, copies);
  const encoded = new Map<Cell, Float32Array>();
  for (const row of rows) {
    await session.work.pause();
    const vectors: EncodedRow['vectors'] = new Map();
    for (const [column, cell] of row.cells) {
      // They come in the order in which the rows first have them.
      if (!encoded.has(cell)) encoded.set(cell, (await coming.next()).value[1]);
      vectors.set(column, encoded.get(cell) as Float32Array);
    }
    const literals = Array.from(row.cells.values(), ({ text }) => literalKey(text, session.work.memo));
    yield { ...row, vectors, vector: rowVector(vectors), literals: literals.join('\n').trim() };
  }
}

/** The columns of two rows with the cosine of their cells, the least alike first. None if their empty cells differ. */
export function columnsOf(a: EncodedRow, b: EncodedRow): { column: number; cosine: number }[] {
  if (a.vectors.size !== b.vectors.size || [...a.vectors.keys()].some((column) => !b.vectors.has(column))) return [];
  return Array.from(a.vectors, ([column, vector]) => ({
    column,
    cosine: dot(vector, b.vectors.get(column) as Float32Array),
  })).sort((x, y) => x.cosine - y.cosine);
}

/** Two rows are as alike as their least alike cells. */
export const likeness = (a: EncodedRow, b: EncodedRow): number => columnsOf(a, b)[0]?.cosine ?? -1;
