import type { Pair } from '../core/types.ts';
import { type Field, SYNONYMS } from './columns.ts';
import { type Parsed, parseRows, textOf } from './parsed.ts';
import type { FileOptions, Row, Table } from './rows.ts';
import type { Source } from './source.ts';
import { readTable } from './table.ts';

/** The columns' names, where they are not the usual ones. */
export interface PairOptions extends FileOptions {
  textA?: string;
  textB?: string;
}

export function pairFields({ textA, textB }: PairOptions): Field[] {
  return [
    { name: 'text_a', flag: '--text-a', chosen: textA, synonyms: SYNONYMS.text_a },
    { name: 'text_b', flag: '--text-b', chosen: textB, synonyms: SYNONYMS.text_b },
  ];
}

export function pairOf(fields: Row['fields']): Pair {
  return { text_a: textOf(fields, 'text_a'), text_b: textOf(fields, 'text_b') };
}

/** Streams a file's pairs. */
export async function readPairs(source: Source, options: PairOptions = {}): Promise<Table<Parsed<Pair>>> {
  return parseRows(await readTable(source, pairFields(options), options), pairOf);
}
