import { KnowingError } from '../../errors.ts';
import { cleanText } from '../../text/clean.ts';
import { addName, keyOf, type Names } from './names.ts';

const MAX_NAME_CHARACTERS = 100;

/** One thing, and the names that it goes by. */
export interface GlossaryEntry {
  term: string;
  /** A list, or one string with `|` between them. */
  aliases?: string | readonly string[] | null;
  definition?: string | null;
}

/** A valid entry, with clean texts. */
export interface Term {
  term: string;
  aliases: string[];
  /** May be empty. */
  definition: string;
}

export interface Terms {
  /** By the key of the term. */
  byKey: Map<string, Term>;
  names: Names<Term>;
}

/** Where an entry came from, such as `line 3`. */
export type PlaceOf = (index: number) => string;

const invalid = (message: string): KnowingError => new KnowingError('invalid_field', message);

/** People write a dash in a cell that they have nothing for. */
const isName = (name: string): boolean => /[^\s\p{Pd}]/u.test(name);

function textOf(value: unknown, field: string, place: string): string {
  if (typeof (value ?? '') !== 'string') throw invalid(`${place}: ${field} must be a string.`);
  return cleanText((value ?? '') as string);
}

function termOf(entry: GlossaryEntry, place: string): Term {
  if (typeof entry !== 'object' || entry === null) throw invalid(`${place} must be an object with a term.`);
  const term = textOf(entry.term, 'the term', place);
  if (!isName(term)) throw invalid(`${place}: the term is empty. Give it one, or remove the entry.`);
  const aliases = [entry.aliases]
    .flat()
    .flatMap((alias) => (typeof alias === 'string' ? alias.split(/[|\r\n]/) : [alias]))
    .map((alias) => textOf(alias, 'each alias', place))
    .filter(isName);
  if ([term, ...aliases].some(({ length }) => length > MAX_NAME_CHARACTERS)) {
    const cure = 'Separate aliases with "|", and keep explanations for the definition';
    throw invalid(`${place}: a term or an alias has more than ${MAX_NAME_CHARACTERS} characters. ${cure}.`);
  }
  return { term, aliases, definition: textOf(entry.definition, 'the definition', place) };
}

/** Validates a glossary's entries. Those of one term are joined, unless they define it differently. */
export function acceptEntries(entries: readonly GlossaryEntry[], placeOf: PlaceOf = (i) => `glossary[${i}]`): Terms {
  if (!Array.isArray(entries)) throw invalid('glossary must be an array of entries, each with a term.');
  const terms: Terms = { byKey: new Map(), names: { next: new Map() } };
  const namedAt = new Map<string, string>();
  const definedAt = new Map<Term, string>();
  for (const [index, entry] of entries.entries()) {
    const place = placeOf(index);
    const { term, aliases, definition } = termOf(entry, place);
    const own = terms.byKey.get(keyOf(term)) ?? { term, aliases: [], definition: '' };
    terms.byKey.set(keyOf(term), own);
    own.aliases.push(...aliases);
    if (definition !== '' && own.definition !== '' && definition !== own.definition) {
      throw invalid(`"${term}" has two definitions, at ${definedAt.get(own)} and ${place}. Keep one.`);
    }
    if (definition !== '') definedAt.set(Object.assign(own, { definition }), place);
    for (const name of [term, ...aliases]) {
      const rival = addName(terms.names, name, own);
      if (rival) {
        const claims = `"${rival.term}" (${namedAt.get(keyOf(name))}) and "${term}" (${place})`;
        throw invalid(`"${name}" is claimed by two terms, ${claims}. Remove it from one.`);
      }
      namedAt.set(keyOf(name), place);
    }
  }
  return terms;
}
