import { KnowingError } from '../core/errors.ts';
import { acceptEntries, type Term } from '../core/knowledge/glossary/entries.ts';
import type { GlossaryEntry } from '../core/types.ts';
import { openSource } from '../node/inputs.ts';
import { type Field, placesOf } from './columns.ts';
import { fileError, type Source } from './source.ts';
import { readTable } from './table.ts';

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

/** The flags that the reader names are those of a command's main file. */
const forGlossary = (message: string): string =>
  message
    .replace(', pass --no-header.', ', add one: term,aliases,definition')
    .replace(/, or pass (the heading "\w+"|--quotes literal if quotes are part of the texts)/, '')
    .replace(' To read another, pass --sheet.', '')
    .replace('--encoding', '--glossary-encoding');

async function readTerms(source: Source, encoding?: string): Promise<Term[]> {
  const { columns, rows } = await readTable(source, FIELDS, { encoding });
  const entries: GlossaryEntry[] = [];
  const lines: number[] = [];
  for await (const { fields, line, problem } of rows) {
    if (problem) throw fileError(source.name, `line ${line}: ${problem}`);
    entries.push(fields as unknown as GlossaryEntry);
    lines.push(line);
  }
  const hasTermsOnly = entries.every(({ aliases, definition }) => aliases === undefined && definition === undefined);
  if (hasTermsOnly && columns.length > 1 && FIELDS.slice(1).every((field) => placesOf(field, columns).length === 0)) {
    throw fileError(source.name, 'no column is headed "aliases" or "definition". Rename the ones that hold them.');
  }
  try {
    return [...acceptEntries(entries, (index) => `line ${lines[index]}`).byKey.values()];
  } catch (cause) {
    throw cause instanceof KnowingError ? fileError(source.name, cause.message, cause) : cause;
  }
}

/** Reads a table with `term`, `aliases` and `definition`. Any bad row is an error that names its line. */
export async function readGlossary(path: string, encoding?: string): Promise<Term[]> {
  const source = await openSource(path);
  return readTerms({ ...source, tell: (notice) => source.tell(forGlossary(notice)) }, encoding).catch((cause) => {
    throw cause instanceof KnowingError ? new KnowingError(cause.code, forGlossary(cause.message), { cause }) : cause;
  });
}
