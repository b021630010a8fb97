// Finds the header of a delimited file or a sheet, which may stand below a title or be missing.
import { type Field, headerProblem, missingFields } from './columns.ts';
import { fileError, type Source } from './source.ts';

/** One reading of a line that may be the header. */
export interface Heading {
  cells: string[];
  /** The same reading of the line above, unless that is plainly no row. */
  above?: string[];
}

const filled = (cells: string[]): number => cells.filter((cell) => cell !== '').length;

/** The first that names every field or, failing that, the one most like a header. */
export async function bestHeading<T extends Heading>(
  headings: AsyncIterable<T> | Iterable<T>,
  fields: Field[],
): Promise<T> {
  const seen: T[] = [];
  const missing = ({ cells }: T): number => missingFields(fields, cells).length;
  // A single word such as "question" may as well be a cell of data.
  const mayBeData = ({ cells, above = [] }: T): boolean =>
    fields.length === 1 && !fields[0].chosen && filled(above) >= filled(cells);
  for await (const heading of headings) {
    if (missing(heading) > 0) seen.push(heading);
    else if (!mayBeData(heading)) return heading;
  }
  const isTitle = ({ cells }: T): number => Number(cells.length < fields.filter((f) => !f.optional).length);
  return seen.sort((a, b) => missing(a) - missing(b) || isTitle(a) - isTitle(b))[0];
}

export function requireFields({ name }: Pick<Source, 'name'>, fields: Field[], header: string[]): void {
  const problem = headerProblem(fields, header);
  if (!problem) return;
  const mayLackHeader = missingFields(fields, header).length > 0;
  throw fileError(name, mayLackHeader ? `${problem} If the file has no header, pass --no-header.` : problem);
}

/** Names the columns of a table that has no header, and gives the fields as they are found under those names. */
export function numberedHeader({ name }: Pick<Source, 'name'>, fields: Field[], width: number): [string[], Field[]] {
  const numbers = Array.from({ length: width }, (_, place) => String(place + 1));
  const numbered = fields.map((field, place) => ({
    ...field,
    chosen: field.chosen ?? (field.optional ? undefined : String(place + 1)),
  }));
  const problem = headerProblem(numbered, numbers);
  if (problem) throw fileError(name, problem);
  const header = numbers.map((number) => numbered.find(({ chosen }) => chosen === number)?.name ?? `column_${number}`);
  return [header, fields.map((field) => ({ ...field, chosen: undefined }))];
}
