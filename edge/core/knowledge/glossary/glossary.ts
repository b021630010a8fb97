// A glossary works before the models do: each alias is rewritten to its term, so that they read one name for one thing.
import { KnowingError } from '../../errors.ts';
import { MAX_CHARACTERS } from '../../text/clean.ts';
import { splitCode } from '../../text/literals/code.ts';
import { type Memo, NO_MEMO } from '../../work.ts';
import { type Definition, indexDefinitions, type SearchDefinitions } from './definitions.ts';
import { acceptEntries, type GlossaryEntry, type Term, type Terms } from './entries.ts';
import { findNames, isCapitals, keyOf } from './names.ts';

/** How many of a pair's outlines may be definitions, and how much of each is encoded. */
export const DEFINITIONS_A_PAIR = 2;
export const DEFINITION_TOKENS = 48;

interface Layer extends Terms {
  search: SearchDefinitions;
}

/** One or more lists of terms. Where they disagree the earlier wins: a request's over its deployment's. */
export type Glossary = readonly Layer[];

/** A text as the models read it. */
export interface Glossed {
  text: string;
  /** Each term that it uses, with the first name by which it does. */
  uses: Map<Term, string>;
}

/** @throws KnowingError when an entry is not valid, or two terms claim one name. */
export function createGlossary(entries: readonly GlossaryEntry[]): Glossary {
  const terms = acceptEntries(entries);
  if (terms.byKey.size === 0) return [];
  let search: SearchDefinitions | undefined;
  const searchOnceIndexed: SearchDefinitions = (texts, memo) => {
    search ??= indexDefinitions(terms.byKey.values());
    return search(texts, memo);
  };
  return [{ ...terms, search: searchOnceIndexed }];
}

/** The models know "paid time off" better than "PTO", whichever of them is the term. */
export const readableName = ({ term, aliases }: Term): string =>
  [term, ...aliases].find((name) => !isCapitals(name)) ?? term;

/** The entry that speaks for a term which several layers have. */
function winning(glossary: Glossary, term: Term): Term {
  const key = keyOf(term.term);
  return glossary.find(({ byKey }) => byKey.has(key))?.byKey.get(key) ?? term;
}

/** Rewrites every term and alias in a text to one name for each term, and leaves the rest as it is. */
export function gloss(glossary: Glossary, text: string): Glossed {
  const uses = new Map<Term, string>();
  if (glossary.length === 0) return { text, uses };
  // Enough for a text of nothing but abbreviations, and too little for a short one to cost as much as a long one.
  const room = Math.min(MAX_CHARACTERS, 6 * text.length + 400);
  let rewritten = '';
  let done = 0;
  let previous: Term | undefined;
  const trees = glossary.map(({ names }) => names);
  for (const { start, end, meaning } of findNames(trees, text)) {
    const term = winning(glossary, meaning);
    if (!uses.has(term)) uses.set(term, text.slice(start, end));
    // "paid time off (PTO)" names it once.
    const repeats = term === previous && text.slice(done, start).trim() === '(' && text[end] === ')';
    if (!repeats) rewritten += text.slice(done, start) + readableName(term);
    done = repeats ? end + 1 : end;
    previous = term;
    if (rewritten.length - done > room) {
      const cause = `The glossary's terms would add more than ${room} characters to a text`;
      throw new KnowingError('invalid_field', `${cause}. Shorten the text or the terms.`);
    }
  }
  return { text: rewritten + text.slice(done), uses };
}

const codeOf = (text: string): string => JSON.stringify(splitCode(text).filter(({ code }) => code));

/** In code an alias is another identifier, so a text whose code would change stays as it is. */
export const outsideCode = (raw: string, rewritten: string): string =>
  rewritten === raw || codeOf(rewritten) === codeOf(raw) ? rewritten : raw;

/** A caller's own text, rewritten for `strict` to compare. */
export const glossLiterally = (glossary: Glossary, raw: string): string => outsideCode(raw, gloss(glossary, raw).text);

/** Whether each text uses a term that the other does not. */
export function termsDiffer(a: Glossed, b: Glossed): boolean {
  const hasOwn = (own: Glossed, other: Glossed): boolean => [...own.uses.keys()].some((term) => !other.uses.has(term));
  return hasOwn(a, b) && hasOwn(b, a);
}

/** The definitions to retrieve for a pair, those of its own terms first. A pair that uses no term gets none. */
export function definitionsFor(glossary: Glossary, a: Glossed, b: Glossed, memo: Memo = NO_MEMO): Definition[] {
  if (a.uses.size + b.uses.size === 0) return [];
  const used = ({ term }: Definition): number => {
    const entry = winning(glossary, term);
    return Number(a.uses.has(entry) || b.uses.has(entry));
  };
  return glossary
    .flatMap(({ search }) => search([a.text, b.text], memo))
    .map((definition) => ({ definition, used: used(definition) }))
    .sort((x, y) => y.used - x.used || y.definition.relevance - x.definition.relevance)
    .slice(0, DEFINITIONS_A_PAIR)
    .map(({ definition }) => definition);
}
