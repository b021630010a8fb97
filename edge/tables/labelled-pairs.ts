import { KnowingError } from '../core/errors.ts';
import type { Pair } from '../core/types.ts';
import { displayName, openSource } from '../node/inputs.ts';
import { SYNONYMS } from './columns.ts';
import { plainText } from './output.ts';
import { type PairOptions, pairFields, pairOf } from './pairs.ts';
import { parseRows } from './parsed.ts';
import { fileError } from './source.ts';
import { readTable } from './table.ts';

const PROBLEMS_SHOWN = 10;

/** The columns' names, where they are not the usual ones. */
export interface PairFileOptions extends PairOptions {
  label?: string;
  group?: string;
}

export interface LabelledPair extends Pair {
  label: 0 | 1;
  /** From the optional `group` column: pairs that depend on each other. */
  group?: string;
  /** Where its row starts in the file. */
  line: number;
}

function labelOf(value: unknown): 0 | 1 {
  const written = typeof value === 'object' ? '' : String(value ?? '');
  const word = written.trim().slice(0, 40).normalize('NFKC').toLowerCase();
  const number = /^\d/.test(word) ? Number(word.replace(/,(0+)$/, '.$1')) : undefined;
  if (number === 1 || /^(true|t|yes|y)$/.test(word)) return 1;
  if (number === 0 || /^(false|f|no|n)$/.test(word)) return 0;
  const found = word === '' ? 'missing' : JSON.stringify(written.slice(0, 40));
  throw new KnowingError('invalid_field', `the label is ${found}. Write 1 or 0, true or false, or yes or no.`);
}

/** A file's usable labelled pairs, and a message with the line of each row that is not one. */
export async function collectLabelledPairs(
  path: string,
  options: PairFileOptions = {},
): Promise<{ pairs: LabelledPair[]; problems: string[] }> {
  const wanted = [
    ...pairFields(options),
    { name: 'label', flag: '--label', chosen: options.label, synonyms: SYNONYMS.label },
    { name: 'group', flag: '--group', chosen: options.group, optional: true },
  ];
  const { rows } = parseRows(await readTable(await openSource(path), wanted, options), (fields) => {
    const group = plainText(fields.group).trim();
    return { ...pairOf(fields), label: labelOf(fields.label), ...(group && { group }) };
  });
  const pairs: LabelledPair[] = [];
  const problems: string[] = [];
  for await (const { item, line, problem } of rows) {
    if (item) pairs.push({ ...item, line });
    else problems.push(`line ${line}: ${problem}`);
  }
  if (pairs.length === 0)
    throw problems.length > 0 ? badRows(path, problems) : fileError(displayName(path), 'it has no rows.');
  return { pairs, problems };
}

function badRows(path: string, problems: string[]): KnowingError {
  const hidden = problems.length - PROBLEMS_SHOWN;
  const list = [...problems.slice(0, PROBLEMS_SHOWN), ...(hidden > 0 ? [`and ${hidden} more`] : [])];
  const count = problems.length === 1 ? '1 row' : `${problems.length} rows`;
  return fileError(displayName(path), `${count} cannot be used.\n  ${list.join('\n  ')}`);
}

/** Every labelled pair of a file. Throws a KnowingError that names the lines when any row is bad, or there is none. */
export async function readLabelledPairs(path: string, options: PairFileOptions = {}): Promise<LabelledPair[]> {
  const { pairs, problems } = await collectLabelledPairs(path, options);
  if (problems.length > 0) throw badRows(path, problems);
  return pairs;
}
