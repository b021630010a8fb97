import { stringify as stringifyCsv } from 'csv-stringify/sync';
import { stringify as stringifyJson } from 'lossless-json';

export type OutputFormat = 'jsonl' | 'csv' | 'tsv' | { delimiter: string };

type Values = Record<string, unknown>;
type Tell = (notice: string) => void;

/** Turns rows into text: each row's own columns, and after them what a command adds. */
export interface RowFormatter {
  header: string;
  format(own: Values, added: Values): string;
}

const STARTS_A_FORMULA = /^([\t\r]|\s*[=+\-@＝＋－＠])/;
const PLAIN_NUMBER = /^[+-]?\d+([.,]\d+)?(e[+-]?\d+)?$/i;

/** A row's value as text: a string as it is, nothing for null, and anything else as JSON. */
export const plainText = (value: unknown): string =>
  typeof value === 'string' ? value : (stringifyJson(value ?? undefined) ?? '');

/** A spreadsheet shows a cell that starts with an apostrophe as text. */
function cellOf(value: unknown): string {
  const text = plainText(value);
  return STARTS_A_FORMULA.test(text) && !PLAIN_NUMBER.test(text) ? `'${text}` : text;
}

/** An own column with the name of an added one gives way, so that `score` always means the same. */
export function ownName(name: string, own: readonly string[], added: readonly string[]): string {
  if (!added.includes(name)) return name;
  let renamed = `input_${name}`;
  while (own.includes(renamed)) renamed = `input_${renamed}`;
  return renamed;
}

function jsonLines(addedColumns: readonly string[]): RowFormatter {
  return {
    header: '',
    format(own, added) {
      const names = Object.keys(own);
      const renamed = names.map((name) => [ownName(name, names, addedColumns), own[name]]);
      return `${stringifyJson({ ...Object.fromEntries(renamed), ...added })}\n`;
    },
  };
}

function delimited(
  delimiter: string,
  ownColumns: readonly string[],
  addedColumns: readonly string[],
  tell: Tell,
): RowFormatter {
  // Where a spreadsheet cuts at semicolons or tabs, an unquoted one would start a cell that nothing has guarded.
  const line = (values: unknown[]): string => stringifyCsv([values.map(cellOf)], { delimiter, quoted_match: /[;\t]/ });
  const known = new Set(ownColumns);
  return {
    header: line([...ownColumns.map((name) => ownName(name, ownColumns, addedColumns)), ...addedColumns]),
    format(own, added) {
      for (const name of Object.keys(own).filter((key) => !known.has(key))) {
        tell(`The first row has no ${JSON.stringify(name)}, so it has no column. JSON Lines would keep it.`);
        known.add(name);
      }
      const ownValues = ownColumns.map((name) => (Object.hasOwn(own, name) ? own[name] : undefined));
      return line([...ownValues, ...addedColumns.map((name) => added[name])]);
    },
  };
}

export function rowFormatter(
  format: OutputFormat,
  ownColumns: readonly string[],
  addedColumns: readonly string[],
  tell: Tell = console.error,
): RowFormatter {
  if (format === 'jsonl') return jsonLines(addedColumns);
  const delimiter = typeof format === 'object' ? format.delimiter : { csv: ',', tsv: '\t' }[format];
  return delimited(delimiter, ownColumns, addedColumns, tell);
}
