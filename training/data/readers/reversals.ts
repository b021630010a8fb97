import { componentsOf } from '../components.ts';
import { distinctPairs, textKey } from '../keys.ts';
import { readRows } from '../table.ts';
import { type Reader, type Row, row, splitByGroup } from './reader.ts';

export const readNegation: Reader = async (paths) => {
  const read = (path: string): Promise<Row[]> =>
    readRows(path, { columns: 2, header: true }, ([a, b]) => row(a, b, false, { kind: 'negation' }));
  const rows = distinctPairs((await Promise.all(paths.map(read))).flat());
  return splitByGroup(groupBySharedText(rows), { validation: 0.1, test: 0.1 });
};

export const readBreakingNli: Reader = async ([path]) => {
  const rows = await readRows(path, { columns: 1, header: false }, ([line]) => {
    const { sentence1, sentence2, gold_label, category } = JSON.parse(line);
    const same = category === 'synonyms';
    return same || gold_label === 'contradiction' ? [row(sentence1, sentence2, same, { kind: category })] : [];
  });
  return splitByGroup(groupBySharedText(rows.flat()), { validation: 0.2, test: 0.2 });
};

/** One pair's edited sentence can be another's original, so the first sentence alone would not keep them together. */
export function groupBySharedText(rows: Row[]): Row[] {
  const groups = componentsOf(rows.map((pair) => [textKey(pair.text_a), textKey(pair.text_b)]));
  return rows.map((pair, index) => ({ ...pair, group: groups[index] }));
}
