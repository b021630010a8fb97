import { seededRandom, shuffled } from '../../../edge/core/random.ts';
import type { Example, Split } from '../example.ts';

/** An example before it is given its set's name. */
export type Row = Omit<Example, 'source'>;

/** A set as its files have it, before pairs that other sets hold out are dropped. */
export type Splits = Partial<Record<Split, Row[]>>;

/** Reads a set from its files, whose paths come in the order in which the catalogue lists them. */
export type Reader = (paths: string[]) => Promise<Splits>;

/** Every made-up split depends on this, so changing it changes what figures mean. */
export const SPLIT_SEED = 1;

export function row(a: string, b: string, same: boolean, more: Partial<Row> = {}): Row {
  if (a.trim() === '' || b.trim() === '') throw new Error('a text is empty');
  const label = same ? 1 : 0;
  return { text_a: a.trim(), text_b: b.trim(), label, target: label, ...more };
}

/** Reads a set that has one file a split: train, validation, test. */
export function filePerSplit(read: (path: string) => Promise<Row[]>): Reader {
  return async (paths) => {
    const [train, validation, test] = await Promise.all(paths.map(read));
    return { train, validation, test };
  };
}

/** Deals whole groups to test and to validation until each has its share of the rows; the rest is train. */
export function splitByGroup<T extends { group?: string }>(
  rows: readonly T[],
  shares: { validation: number; test: number },
): Record<Split, T[]> {
  const groups = new Map<string | number, T[]>();
  rows.forEach((item, index) => {
    const members = groups.get(item.group ?? index) ?? [];
    groups.set(item.group ?? index, members);
    members.push(item);
  });
  const parts: Record<Split, T[]> = { train: [], validation: [], test: [] };
  for (const members of shuffled([...groups.values()], seededRandom(SPLIT_SEED))) {
    const wanting = (['test', 'validation'] as const).find(
      (split) => parts[split].length < shares[split] * rows.length,
    );
    parts[wanting ?? 'train'].push(...members);
  }
  return parts;
}
