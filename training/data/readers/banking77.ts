import { type IntentText, intentPairs, nearestIntents } from '../intents.ts';
import { textKey } from '../keys.ts';
import { readRows } from '../table.ts';
import { type Reader, SPLIT_SEED, splitByGroup } from './reader.ts';

export function readIntentTexts(path: string): Promise<IntentText[]> {
  return readRows(path, { columns: 2, header: true, quoted: ',' }, ([text, intent]) => ({ text: text.trim(), intent }));
}

/** The texts are split first and paired afterwards, so that no text is in two splits. */
export const readBanking77: Reader = async ([trainPath, testPath]) => {
  const [known, test] = [await readIntentTexts(trainPath), await readIntentTexts(testPath)];
  const tested = new Set(test.map(({ text }) => textKey(text)));
  const free = known.map((item) => ({ ...item, group: textKey(item.text) })).filter(({ group }) => !tested.has(group));
  const { train, validation } = splitByGroup(free, { validation: 0.2, test: 0 });
  const nearest = nearestIntents(known);
  return {
    train: intentPairs(train, nearest, 6000, SPLIT_SEED),
    validation: intentPairs(validation, nearest, 1000, SPLIT_SEED),
    test: intentPairs(test, nearest, 2000, SPLIT_SEED),
  };
};
