import { labelIn, readRows } from '../table.ts';
import { filePerSplit, type Reader, row } from './reader.ts';

/** BQ and AFQMC: two texts and a label, with no header. AFQMC publishes no labels for its test split. */
export const readChinesePairs: Reader = filePerSplit((path) =>
  readRows(path, { columns: 3, header: false }, ([a, b, label]) => row(a, b, labelIn(label))),
);
