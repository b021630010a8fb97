import { componentsOf } from '../components.ts';
import { distinctPairs, textKey } from '../keys.ts';
import { undoTokenising } from '../spacing.ts';
import { labelIn, readRows, scoreIn } from '../table.ts';
import { filePerSplit, type Reader, type Row, row, splitByGroup } from './reader.ts';

export const readParade: Reader = filePerSplit((path) =>
  readRows(path, { columns: 5, header: true }, ([votes, label, entity, a, b]) =>
    row(a, b, labelIn(label), { target: scoreIn(votes, 3) / 3, group: entity }),
  ),
);

/** Validation is GLUE's list of ids within Microsoft's train file. */
export const readMrpc: Reader = async ([trainPath, idsPath, testPath]) => {
  const read = (path: string): Promise<[string, Row][]> =>
    readRows(path, { columns: 5, header: true }, ([label, idA, idB, a, b]) => [
      `${idA} ${idB}`,
      row(a, b, labelIn(label)),
    ]);
  const listed = new Set(await readRows(idsPath, { columns: 2, header: false }, ([a, b]) => `${a} ${b}`));
  const train = await read(trainPath);
  return {
    train: train.filter(([id]) => !listed.has(id)).map(([, pair]) => pair),
    validation: train.filter(([id]) => listed.has(id)).map(([, pair]) => pair),
    test: (await read(testPath)).map(([, pair]) => pair),
  };
};

/** Validation and test are those of Wang et al. (2017); train is three slices of a course's sample. */
export const readQqp: Reader = async ([validationPath, testPath, ...slicePaths]) => {
  const read = (path: string): Promise<Row[]> =>
    readRows(path, { columns: 3, header: true }, ([label, a, b]) =>
      row(undoTokenising(a), undoTokenising(b), labelIn(label)),
    );
  const train = distinctPairs((await Promise.all(slicePaths.map(readQqpSlice))).flat());
  return { train, validation: await read(validationPath), test: await read(testPath) };
};

async function readQqpSlice(path: string): Promise<Row[]> {
  const unquote = (text: string): string => (/^".*"$/s.test(text) ? text.slice(1, -1).replaceAll('""', '"') : text);
  // Only some slices have a header, and a few rows have no label or no question.
  const rows = await readRows(path, { columns: 5, header: false, quoted: '\t' }, ([, , a, b, label]) =>
    label === 'is_duplicate' || [a, b, label].includes('') ? [] : [row(unquote(a), unquote(b), labelIn(label))],
  );
  return rows.flat();
}

/** Train and validation both come from the publisher's dev file. */
export const readPaws: Reader = async ([devPath, testPath]) => {
  const read = async (path: string): Promise<Row[]> =>
    groupScrambles(
      await readRows(path, { columns: 4, header: true }, ([, a, b, label]) =>
        row(undoTokenising(a), undoTokenising(b), labelIn(label)),
      ),
    );
  const { train, validation } = splitByGroup(await read(devPath), { validation: 3 / 16, test: 0 });
  return { train, validation, test: await read(testPath) };
};

/** PAWS makes several pairs from one sentence by moving its words, so texts with the same letters are one group. */
function groupScrambles(rows: Row[]): Row[] {
  const letters = (text: string): string => [...textKey(text)].sort().join('');
  const groups = componentsOf(rows.map((pair) => [letters(pair.text_a), letters(pair.text_b)]));
  const numbers = new Map(groups.map((group, index) => [group, String(index)]));
  return rows.map((pair, index) => ({ ...pair, group: numbers.get(groups[index]) }));
}

export const readMqp: Reader = async ([path]) => {
  const rows = await readRows(path, { columns: 4, header: false, quoted: ',' }, ([, a, b, label]) =>
    row(a, b, labelIn(label), { group: textKey(a) }),
  );
  const { train, validation, test } = splitByGroup(rows, { validation: 0.2, test: 0.2 });
  return { train: apartFrom([...validation, ...test], train), validation: apartFrom(test, validation), test };
};

/** A few of MQP's rewrites were given for more than one question, so their groups alone would leak. */
function apartFrom(heldOut: Row[], rows: Row[]): Row[] {
  const keys = (pair: Row): string[] => [textKey(pair.text_a), textKey(pair.text_b)];
  const taken = new Set(heldOut.flatMap(keys));
  return rows.filter((pair) => !keys(pair).some((key) => taken.has(key)));
}
