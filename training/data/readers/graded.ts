import { readRows, scoreIn } from '../table.ts';
import { filePerSplit, type Reader, type Row, row, splitByGroup } from './reader.ts';

export const readStsb: Reader = filePerSplit((path) =>
  readRows(path, { columns: 7, header: false }, ([, , , , cell, a, b]) => {
    const score = scoreIn(cell, 5);
    // The ramp crosses one half at 3.9, between the highest usual "no" (3.8) and the lowest "yes" (4).
    return row(a, b, score >= 4, { target: Math.min(1, Math.max(0, (score - 2.8) / 2.2)) });
  }),
);

export const readSick: Reader = filePerSplit((path) =>
  readRows(path, { columns: 5, header: true }, ([, a, b, score, judgement]) =>
    row(a, b, scoreIn(score, 5) >= 4 && judgement !== 'CONTRADICTION', { kind: judgement.toLowerCase() }),
  ),
);

export const readBiosses: Reader = async (paths) => {
  const read = (path: string): Promise<Row[]> =>
    readRows(path, { columns: 4, header: true }, ([, a, b, score]) => row(a, b, scoreIn(score, 4) >= 3));
  return { test: (await Promise.all(paths.map(read))).flat() };
};

/** As in the Knowing paper, scores of 0-2 are "no". A mean between 2 and 3 goes to the nearer side. */
export const readClinicalSts: Reader = async ([trainPath, testPath, goldPath]) => {
  const same = (score: string): boolean => scoreIn(score, 5) > 2.5;
  const all = await readRows(trainPath, { columns: 3, header: false }, ([a, b, score]) => row(a, b, same(score)));
  const texts = await readRows(testPath, { columns: 2, header: false }, (cells) => cells);
  const labels = await readRows(goldPath, { columns: 1, header: false }, (cells) => same(cells[cells.length - 1]));
  if (labels.length !== texts.length) {
    throw new Error(`${goldPath} has ${labels.length} scores for the ${texts.length} pairs of ${testPath}.`);
  }
  const { train, validation } = splitByGroup(all, { validation: 0.1, test: 0 });
  return { train, validation, test: texts.map(([a, b], index) => row(a, b, labels[index])) };
};
