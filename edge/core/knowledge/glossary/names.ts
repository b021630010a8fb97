// Finds a glossary's terms and aliases in a text. No name is ever made into a pattern, so each is only text.
import { limitMarks } from '../../text/clean.ts';

/** Scripts that put no spaces between words: there a name may start at any character. */
const UNSPACED = String.raw`[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]`;
const LETTERS = String.raw`(?:(?!${UNSPACED})[\p{L}\p{N}\p{M}_])+`;
/** A word ("don't" and "C++" are one, "Ana's" is not), a run of spaces, or any other character. */
const PIECE = new RegExp(String.raw`${LETTERS}(?:['’](?![sS]\b)${LETTERS})*(?:\+\+|#)?|\s+|.`, 'gsu');
/** What marks an address, a path, a flag, a file's name or a ticket's number. */
const IDENTIFIER = /[@\\=]|^[~.]{0,2}\/|\/[^/]*\/|^--?\p{L}|[\p{L}\p{N}]\.\p{L}|-\d/u;
/** A run without spaces, less the punctuation around it. */
const RUN = /[^\s("'“‘[](?:\S*[^\s.,;:!?)"'”’\]])?/u;

/** A tree of names, one level a piece. */
export interface Names<Meaning> {
  next: Map<string, Names<Meaning>>;
  meaning?: Meaning;
  capitalsOnly?: boolean;
}

export interface Mention<Meaning> {
  start: number;
  end: number;
  meaning: Meaning;
}

interface Piece {
  key: string;
  start: number;
  end: number;
}

export const isCapitals = (name: string): boolean => /\p{Lu}/u.test(name) && !/\p{Ll}/u.test(name);

function piecesOf(text: string): Piece[] {
  return Array.from(text.matchAll(PIECE), ({ 0: piece, index: start }) => {
    const key = /^[\s\-‐‑]/.test(piece) ? ' ' : limitMarks(piece).normalize('NFKC').toLowerCase().replaceAll('’', "'");
    return { key, start, end: start + piece.length };
  });
}

/** Equal for names that differ only in case, or in a hyphen for a space. */
export const keyOf = (name: string): string =>
  piecesOf(name)
    .map(({ key }) => key)
    .join('');

/** Adds a name. If it already has another meaning it keeps that, and returns it. */
export function addName<Meaning>(names: Names<Meaning>, name: string, meaning: Meaning): Meaning | undefined {
  let node = names;
  for (const { key } of piecesOf(name)) {
    const child = node.next.get(key) ?? { next: new Map() };
    node.next.set(key, child);
    node = child;
  }
  if (node.meaning !== undefined && node.meaning !== meaning) return node.meaning;
  node.meaning = meaning;
  node.capitalsOnly = (node.capitalsOnly ?? true) && isCapitals(name);
  return undefined;
}

/** Marks the places between characters where a name may neither start nor end. */
export function insideIdentifiers(text: string): Uint8Array {
  const inside = new Uint8Array(text.length + 1);
  for (const { 0: chunk, index } of text.matchAll(/\S+/g)) {
    if (!IDENTIFIER.test(chunk.replace(/^[("'“‘[]+/, ''))) continue;
    const run = RUN.exec(chunk);
    if (run) inside.fill(1, index + run.index + 1, index + run.index + run[0].length);
  }
  return inside;
}

/**
 * The names in a text, in order, as whole words. Where two overlap the longer wins, and between equals the one of the
 * earlier tree. Names are short, so the time grows with the text and not with their number.
 */
export function findNames<Meaning>(trees: readonly Names<Meaning>[], text: string): Mention<Meaning>[] {
  const pieces = piecesOf(text);
  const inside = insideIdentifiers(text);
  const taken = new Uint8Array(text.length);

  function longestAt(first: number): Mention<Meaning> | undefined {
    const { start } = pieces[first];
    if (inside[start]) return undefined;
    let longest: Mention<Meaning> | undefined;
    for (const tree of trees) {
      let node: Names<Meaning> | undefined = tree;
      for (let at = first; node && at < pieces.length && !taken[pieces[at].start]; at++) {
        node = node.next.get(pieces[at].key);
        const { end } = pieces[at];
        if (node?.meaning === undefined || inside[end] || end <= (longest?.end ?? 0)) continue;
        if (!node.capitalsOnly || isCapitals(text.slice(start, end))) longest = { start, end, meaning: node.meaning };
      }
    }
    return longest;
  }

  const starts = pieces.flatMap(({ start }, first) => {
    const mention = longestAt(first);
    return mention ? [{ first, length: mention.end - start }] : [];
  });
  const mentions: Mention<Meaning>[] = [];
  for (const { first } of starts.sort((a, b) => b.length - a.length)) {
    // A longer name may have taken its end, and left room for a shorter one.
    const mention = longestAt(first);
    if (!mention) continue;
    taken.fill(1, mention.start, mention.end);
    mentions.push(mention);
  }
  return mentions.sort((a, b) => a.start - b.start);
}
