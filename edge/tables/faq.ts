// An FAQ as a table: a wording a row, and a column that says which rows belong together.
import { KnowingError } from '../core/errors.ts';
import type { FaqEntry } from '../core/tasks/faq.ts';
import { SYNONYMS } from './columns.ts';
import { plainText } from './output.ts';
import { type Parsed, parseRows, textOf } from './parsed.ts';
import type { FileOptions, Table } from './rows.ts';
import type { Source } from './source.ts';
import { readTable } from './table.ts';

/** The columns' names, where they are not the usual ones. */
export interface FaqOptions extends FileOptions {
  text?: string;
  by?: string;
}

const INTENTS = /^(intents?|answers?|responses?|reply|labels?|category|topic|意图|答案|回答)$/;

/** Two copies of an answer may differ in their line ends and no-break spaces. */
const intentOf = (cell: unknown): string =>
  plainText(cell ?? '')
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00a0', ' ')
    .trim();

export async function readFaq(source: Source, options: FaqOptions = {}): Promise<Table<Parsed<FaqEntry>>> {
  const columns = [
    { name: 'text', flag: '--text', chosen: options.text, synonyms: SYNONYMS.text },
    { name: 'intent', flag: '--by', chosen: options.by, synonyms: INTENTS },
  ];
  return parseRows(await readTable(source, columns, options), (fields) => {
    const entry = { text: textOf(fields, 'text'), intent: intentOf(fields.intent) };
    if (entry.intent !== '') return entry;
    throw new KnowingError('invalid_field', `its ${options.by ?? 'intent or answer'} is empty. Give every row one.`);
  });
}

/** Messages with the intent that each should get, or an empty one. The FAQ's names for the columns serve here too. */
export async function readMessages(
  source: Source,
  options: FaqOptions & { label?: string },
): Promise<Table<Parsed<FaqEntry>>> {
  const { text = 'text', by = 'intent', label } = options;
  const columns = [
    { name: text, flag: '--text', synonyms: SYNONYMS.text },
    { name: by, flag: '--label', chosen: label, synonyms: INTENTS },
  ];
  return parseRows(await readTable(source, columns, options), (fields) => {
    return { text: textOf(fields, text), intent: intentOf(fields[by]) };
  });
}
