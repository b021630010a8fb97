import { KnowingError } from '../../core/errors.ts';
import { acceptEntries, type Term } from '../../core/glossary/entries.ts';
import type { GlossaryEntry } from '../../core/types.ts';
import { fileError } from './bytes.ts';
import { type Field, placesOf } from './columns.ts';
import type { Table } from './rows.ts';
import { openTable } from './table.ts';

/** No flag names a glossary's columns, so the cure for one that is not found is its heading. */
const column = (name: string, synonyms: RegExp, optional = true): Field => ({
  name,
  flag: `the heading "${name}"`,
  synonyms,
  optional,
});

const FIELDS = [
  column('term', /^(terms|name|word)$/, false),
  column('aliases', /^(alias|synonyms?|aka|abbreviations?|acronyms?)$/),
  column('definition', /^(definitions|description|meaning)$/),
];

async function openGlossary(path: string): Promise<Table> {
  return openTable(path, FIELDS).catch((cause) => {
    if (!(cause instanceof KnowingError)) throw cause;
    const message = cause.message
      .replace(', pass --no-header.', ', add one: term,aliases,definition')
      .replace(/, or pass the heading "\w+"/, '');
    throw new KnowingError(cause.code, message, { cause });
  });
}

/** Reads CSV, TSV or JSON Lines with `term`, `aliases` and `definition`. Any bad row is an error that names its line. */
export async function readGlossary(path: string): Promise<Term[]> {
  const { columns, rows } = await openGlossary(path);
  const entries: GlossaryEntry[] = [];
  const lines: number[] = [];
  for await (const { fields, line, problem } of rows) {
    if (problem) throw fileError(path, `line ${line}: ${problem}`);
    entries.push(fields as unknown as GlossaryEntry);
    lines.push(line);
  }
  const hasTermsOnly = entries.every(({ aliases, definition }) => aliases === undefined && definition === undefined);
  if (hasTermsOnly && columns.length > 1 && FIELDS.slice(1).every((field) => placesOf(field, columns).length === 0)) {
    throw fileError(path, 'no column is headed "aliases" or "definition". Rename the ones that hold them.');
  }
  try {
    return [...acceptEntries(entries, (index) => `line ${lines[index]}`).byKey.values()];
  } catch (cause) {
    throw cause instanceof KnowingError ? fileError(path, cause.message, cause) : cause;
  }
}
