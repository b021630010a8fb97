import { isSafeNumber, LosslessNumber, parse as parseExactly } from 'lossless-json';
import { type Field, headerProblem, placesOf } from './columns.ts';
import type { Line } from './encoding.ts';
import { filledLines, type Lines } from './lines.ts';
import { HEADER_LINES, type Row, type Table } from './rows.ts';
import { fileError } from './source.ts';

/** Writing a row out again takes stack for each level. */
const MAX_DEPTH = 1000;

function isTooDeep(value: unknown): boolean {
  let level = [value];
  for (let depth = 0; depth <= MAX_DEPTH && level.length > 0; depth++) {
    level = level.flatMap((one) => (typeof one === 'object' && one ? Object.values(one) : []));
  }
  return level.length > 0;
}

/** JSON.parse would round a long id, which must come out as it went in. */
const mayRound = (text: string): boolean => /\d{16}|\d[eE][+-]?\d{3,}\s*[,}\]]/.test(text);
const exactNumber = (digits: string): unknown => (isSafeNumber(digits) ? Number(digits) : new LosslessNumber(digits));

/** A line's object, or why it is not one. Where only one field is wanted, a bare string will do. */
function valuesOf(text: string, fields: Field[]): Row['values'] | string {
  try {
    const rounded = JSON.parse(text);
    if (isTooDeep(rounded)) return `it is nested more than ${MAX_DEPTH} deep. Flatten it.`;
    const value = mayRound(text) ? parseExactly(text, null, exactNumber) : rounded;
    if (typeof value === 'string' && fields.length === 1) return { [fields[0].chosen ?? fields[0].name]: value };
    if (typeof value === 'object' && value && !Array.isArray(value)) return { ...value };
    return 'it is not a JSON object. Put one on each line.';
  } catch (error) {
    const reason = (error as Error).message.replace(/, (\.{3})?".*| \(line.*/s, '').replace(/\p{Cc}/gu, '?');
    return `it is not JSON (${reason}). Put one object on each line.`;
  }
}

function rowOf({ text, number: line, progress, problem }: Line, fields: Field[]): Row {
  const values = valuesOf(text, fields);
  if (typeof values === 'string')
    return { line, progress, values: { raw: text }, fields: {}, problem: problem ?? values };
  const keys = Object.keys(values);
  const found = fields.flatMap((field) => placesOf(field, keys).map((place) => [field.name, values[keys[place]]]));
  return { line, progress, values, fields: Object.fromEntries(found), problem: problem ?? headerProblem(fields, keys) };
}

async function* rowsOf(lines: Lines, fields: Field[]): AsyncGenerator<Row> {
  for await (const line of filledLines(lines)) yield rowOf(line, fields);
}

/** Reads one JSON object a line. A file whose first lines are all unusable is refused as a whole. */
export async function jsonLinesTable(lines: Lines, fields: Field[]): Promise<Table> {
  const first = (await lines.peek(0)) as Line;
  if (/^\s*\[\s*($|[{"])/.test(first.text)) {
    throw fileError(lines.name, "this is a JSON array, not one object a line. Convert it with: jq -c '.[]'");
  }
  for (let ahead = 0; ahead < HEADER_LINES; ahead++) {
    const line = await lines.peek(ahead);
    if (!line) break;
    const { values, problem } = rowOf(line, fields);
    if (!problem) return { format: 'jsonl', columns: Object.keys(values), rows: rowsOf(lines, fields) };
  }
  throw fileError(lines.name, `line ${first.number}: ${rowOf(first, fields).problem}`);
}
