import { readDate, readTime, spellIsoDate } from './calendar.ts';
import { inEnglishQuantities } from './chinese-quantities.ts';
import type { Piece } from './code.ts';
import { EUROPEAN } from './european/languages.ts';
import { tokenizeEuropean } from './european/translate.ts';
import { readIdentifier } from './identifiers.ts';
import type { Literal, Match } from './literal.ts';
import { readQuantity } from './quantities.ts';
import { LONGEST_TOKEN, tokenize, wordAt } from './tokens.ts';

/** A literal with the words that show its role. */
export interface Mention extends Literal {
  /** Its place in the text. The members of "3 and 5" share one. */
  place: number;
  /** The preposition that governs it. */
  relation?: string;
  /** The nearest telling words within its phrase. */
  after?: string;
  before?: string;
}

type Item = Literal | string;

const RELATION =
  /^(?:from|to|into|onto|by|with|than|before|after|until|since|over|under|above|below|per|for|at|on|in|as)$/;
const FILLER = /^(?:the|an?|my|our|your|his|her|their|its|of|is|are|was|were|be|has|have|had|will)$/;
const CONJUNCTION = /^(?:and|or|nor|vs|versus|&)$/;
const BOUNDARY = /^(?:[.,]|but|then|if|when|while|because)$/;

/** How many words away a cue may be. */
const REACH = 3;

export function mentionsIn(pieces: Piece[], language = 'en'): Mention[] {
  const items = pieces.flatMap(({ text, code }): Item[] =>
    code ? [{ key: text, family: 'name' }] : itemsIn(text, language),
  );
  const found = items.flatMap((item, place): Mention[] => {
    if (typeof item === 'string') return [];
    const [before, after] = [phrase(items, place, -1), phrase(items, place, 1)];
    const relation = before.find((word) => RELATION.test(word));
    return [{ ...item, place, relation, before: before.find(isTelling), after: after.find(isTelling) }];
  });
  return joinLists(found, items);
}

/** A text's literals among its other words, which are lower-cased. */
function itemsIn(prose: string, language: string): Item[] {
  const spelled = inEnglishQuantities(prose);
  const tokens = (Object.hasOwn(EUROPEAN, language) ? tokenizeEuropean(spelled, language) : tokenize(spelled)).flatMap(
    spellIsoDate,
  );
  const items: Item[] = [];
  for (let at = 0; at < tokens.length; ) {
    const match = readNumeric(tokens, at);
    items.push(match?.literal ?? readIdentifier(tokens[at].trimStart()) ?? wordAt(tokens, at));
    at = match?.end ?? at + 1;
  }
  return items;
}

function readNumeric(tokens: string[], at: number): Match | undefined {
  if (tokens[at].length > LONGEST_TOKEN) return undefined;
  return readTime(tokens, at) ?? readDate(tokens, at) ?? readQuantity(tokens, at);
}

const isTelling = (word: string): boolean => !RELATION.test(word) && !FILLER.test(word);

/** The words on one side of an item, nearest first, up to the end of its phrase. */
function phrase(items: Item[], place: number, step: 1 | -1): string[] {
  const words: string[] = [];
  for (let distance = 1; distance <= REACH; distance++) {
    const word = items[place + step * distance];
    if (typeof word !== 'string' || BOUNDARY.test(word) || CONJUNCTION.test(word)) break;
    words.push(word);
  }
  return words;
}

/** The members of "3, 4 and 5" or "Python 2 or Python 3" play one role, so their order is free. */
function joinLists(mentions: Mention[], items: Item[]): Mention[] {
  const lists: Mention[][] = [];
  for (const mention of mentions.toReversed()) {
    const list = lists.at(-1) ?? [];
    const next = list.at(-1);
    const gap = next?.family === mention.family ? (items.slice(mention.place + 1, next.place) as string[]) : [];
    const links = gap.filter((word) => word !== mention.before && word !== 'the' && word !== '.');
    const joined = links.length > 0 && links.every((word) => word === ',' || CONJUNCTION.test(word));
    if (joined && (list.length > 1 || links.some((word) => word !== ','))) list.push(mention);
    else lists.push([mention]);
  }
  return lists.toReversed().flatMap((list) => {
    const [{ place, relation, before }, { after }] = [list[list.length - 1], list[0]];
    return list.map((mention) => ({ ...mention, place, relation, before, after }));
  });
}
