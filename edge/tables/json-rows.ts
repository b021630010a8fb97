// The rows of JSON Lines, or of an array, whose items come as its lines.
import { isSafeNumber, LosslessNumber, parse as parseExactly } from 'lossless-json';
import { type Field, headerProblem, placesOf } from './columns.ts';
import type { Line } from './encoding.ts';
import { filledLines, type Lines, nextFilled } from './lines.ts';
import { HEADER_LINES, type Row, type Table } from './rows.ts';
import { fileError } from './source.ts';

type Values = Row['values'];
type Format = 'jsonl' | 'json';

/** Writing a row out again takes stack for each level. */
const MAX_DEPTH = 1000;
const CHAT_KEY = /^(messages|conversations?)$/i;
const CURES = { jsonl: 'Put one object on each line.', json: 'Make each item of the array an object.' };

function isTooDeep(value: unknown): boolean {
  let level = [value];
  for (let depth = 0; depth <= MAX_DEPTH && level.length > 0; depth++) {
    level = level.flatMap((one) => (typeof one === 'object' && one ? Object.values(one) : []));
  }
  return level.length > 0;
}

/** JSON.parse would round a long id, which must come out as it went in. */
const mayRound = (text: string): boolean => /\d{16}|[\d.]{17}|\d[eE][+-]?\d{3,}\s*[,}\]]/.test(text);
const exactNumber = (digits: string): unknown => (isSafeNumber(digits) ? Number(digits) : new LosslessNumber(digits));

/** A line's object, or why it is not one. Where only one field is wanted, a bare string will do. */
function valuesOf(text: string, fields: Field[], format: Format): Values | string {
  try {
    const rounded = JSON.parse(text);
    if (isTooDeep(rounded)) return `it is nested more than ${MAX_DEPTH} deep. Flatten it.`;
    const value = mayRound(text) ? parseExactly(text, null, exactNumber) : rounded;
    if (typeof value === 'string' && fields.length === 1) return { [fields[0].chosen ?? fields[0].name]: value };
    if (typeof value === 'object' && value && !Array.isArray(value)) return { ...value };
    return `it is not a JSON object. ${CURES[format]}`;
  } catch (error) {
    const reason = (error as Error).message.replace(/, (\.{3})?".*| \(line.*/s, '').replace(/\p{Cc}/gu, '?');
    return `it is not JSON (${reason}). ${CURES[format]}`;
  }
}

/** Follows a path such as `messages.0.content`. A key may hold dots itself, and -1 is the last item of a list. */
function valueAt(value: unknown, path: string): unknown {
  if (typeof value !== 'object' || !value) return undefined;
  const child = (key: string): unknown => {
    if (Array.isArray(value)) return /^-?\d+$/.test(key) ? value.at(Number(key)) : undefined;
    return Object.hasOwn(value, key) ? (value as Values)[key] : undefined;
  };
  if (child(path) !== undefined) return child(path);
  return Array.from(path.matchAll(/\./g), ({ index }) =>
    valueAt(child(path.slice(0, index)), path.slice(index + 1)),
  ).find((found) => found !== undefined);
}

/** A row's own keys and, beside them, each path that a field names. */
function withPaths(values: Values, fields: Field[]): Values {
  const reached = fields.flatMap(({ chosen }) => {
    const value = chosen && valueAt(values, chosen.replace(/\[(-?\d+)\]/g, '.$1'));
    return chosen && value !== undefined ? [[chosen, value]] : [];
  });
  return { ...Object.fromEntries(reached), ...values };
}

/** A chat comes before a column such as `prompt`, which holds only a part of it. */
function withChat(field: Field, values: Values): Field {
  if (!field.takesChats || field.chosen !== undefined || Object.hasOwn(values, field.name)) return field;
  return { ...field, chosen: Object.keys(values).find((key) => CHAT_KEY.test(key) && Array.isArray(values[key])) };
}

function rowOf({ text, number: line, progress, problem }: Line, wanted: Field[], format: Format): Row {
  const values = valuesOf(text, wanted, format);
  if (typeof values === 'string')
    return { line, progress, values: { raw: text }, fields: {}, problem: problem ?? values };
  const fields = wanted.map((field) => withChat(field, values));
  const reached = withPaths(values, fields);
  const keys = Object.keys(reached);
  const found = fields.flatMap((field) => placesOf(field, keys).map((place) => [field.name, reached[keys[place]]]));
  const needed = fields.filter((field) => !field.mayBeEmpty || found.length === 0 || placesOf(field, keys).length > 0);
  problem ??= headerProblem(needed, keys);
  return { line, progress, values, json: text, fields: Object.fromEntries(found), problem };
}

async function* rowsOf(lines: Lines, fields: Field[], format: Format): AsyncGenerator<Row> {
  for await (const line of filledLines(lines)) yield rowOf(line, fields, format);
}

/** A file is refused as a whole when its first rows are all unusable, or none of them has a field. */
export async function jsonTable(lines: Lines, fields: Field[], format: Format): Promise<Table> {
  const first = await nextFilled(lines);
  if (!first) return { format, columns: [], rows: rowsOf(lines, fields, format) };
  let [unseen, columns] = [fields, undefined as string[] | undefined];
  for (let ahead = 0; ahead < HEADER_LINES; ahead++) {
    const line = await lines.peek(ahead);
    if (!line) break;
    const row = rowOf(line, fields, format);
    if (row.problem) continue;
    columns ??= Object.keys(row.values);
    unseen = unseen.filter(({ name, mayBeEmpty }) => mayBeEmpty && !Object.hasOwn(row.fields, name));
    if (unseen.length === 0) return { format, columns, rows: rowsOf(lines, fields, format) };
  }
  if (columns) throw fileError(lines.name, headerProblem(unseen, columns) as string);
  if (first.text.trim() === '{') {
    throw fileError(lines.name, "this is an object over several lines. Take out its array of rows, as with jq '.data'");
  }
  throw fileError(lines.name, `line ${first.number}: ${rowOf(first, fields, format).problem}`);
}
