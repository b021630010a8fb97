import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { generatePairs } from '../generated/generate.ts';
import { labelIn, readRows } from '../table.ts';
import { type Row, row, SPLIT_SEED, type Splits } from './reader.ts';

const WRITTEN = join(import.meta.dirname, '..', 'written');

/** The sets that come with the repository. All are model-labelled. */
export const OWN_SETS = {
  generated: async (): Promise<Splits> => ({ validation: generatePairs(2000, SPLIT_SEED) }),
  written: async (): Promise<Splits> => {
    const files = (await readdir(WRITTEN)).filter((file) => /^calibration-.*\.tsv$/.test(file)).sort();
    return { validation: (await Promise.all(files.map(readWritten))).flat() };
  },
  suite: async (): Promise<Splits> => ({ test: await readWritten('behavioural-suite.tsv') }),
};

function readWritten(file: string): Promise<Row[]> {
  return readRows(join(WRITTEN, file), { columns: 5, header: true }, ([a, b, label, kind]) =>
    row(a, b, labelIn(label), { kind }),
  );
}
