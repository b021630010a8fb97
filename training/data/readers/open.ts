// The sets of `KNOWING_DATA/open`: JSON Lines of `{text, group}` or of `{text_a, text_b, label}`.
import { intentPairs, nearestIntents } from '../intents.ts';
import { labelIn, readRows } from '../table.ts';
import { type Reader, type Row, row, SPLIT_SEED, splitByGroup } from './reader.ts';
import { groupBySharedText } from './reversals.ts';

export interface GroupedText {
  text: string;
  group?: string;
  lang?: string;
}

const LINES = { columns: 1, header: false };

/** Finding each group's nearest takes time in the square of this. */
const MOST_GROUPS = 500;

export const readGroupedTexts = (path: string): Promise<GroupedText[]> =>
  readRows(path, LINES, ([line]) => {
    const { text, group, lang } = JSON.parse(line);
    if (typeof text !== 'string') throw new Error('expected a text');
    return { text, group, lang };
  });

export const readPairs = (path: string): Promise<Row[]> =>
  readRows(path, LINES, ([line]) => {
    const { text_a, text_b, label } = JSON.parse(line);
    return row(text_a, text_b, labelIn(String(label)));
  });

export const readOpenPairs: Reader = async ([path]) =>
  splitByGroup(groupBySharedText(await readPairs(path)), { validation: 0.15, test: 0 });

export const readWordPairs: Reader = async ([path]) => ({ train: await readPairs(path) });

/** A set that nothing trains on, paired as Banking77 is: a text meets one of its own group and one of the nearest. */
export const pairsOfGroups =
  (split: 'validation' | 'test', count: number): Reader =>
  async ([path]) => {
    const groups = Map.groupBy(await readGroupedTexts(path), ({ group }) => String(group));
    const texts = [...groups]
      .slice(0, MOST_GROUPS)
      .flatMap(([intent, members]) => members.map(({ text }) => ({ text, intent })));
    return { [split]: intentPairs(texts, nearestIntents(texts), count, SPLIT_SEED) };
  };
