import { stemmer } from 'stemmer';
import { contentWords } from '../../edge/core/knowledge/analyser.ts';
import { isAbbreviation, NAME_KINDS, termOfName } from '../../edge/core/knowledge/names/keys.ts';
import { titleUrl } from '../../edge/core/knowledge/outline.ts';
import { quantized } from '../../edge/core/vectors.ts';
import { ByteWriter } from './byte-writer.ts';
import type { Encoder } from './encoder.ts';
import { bareTitle, otherNames } from './other-names.ts';

/** A title and the lead of its article, as plain text. */
export interface Article {
  title: string;
  text: string;
  url?: string;
  /** Other names that its source gives, beside those in the lead. */
  names?: string[];
}

/** An article as a pack keeps it. */
export interface IndexedArticle {
  frequencies: Map<string, number>;
  /** The kind of each of its names, by the name's term. */
  names?: Map<string, number>;
  /** In the layout that edge/core/knowledge/outline.ts draws. */
  record: Uint8Array;
}

export interface ArticleOptions {
  /** Without one the pack has no vectors, and no model can use it. */
  encoder?: Encoder;
  /** Keeps the start of each lead. */
  withText?: boolean;
  urlPrefix?: string;
  /** @default articleTerms */
  weigh?: (article: Article) => Map<string, number>;
}

/** The title and the opening, which is usually a definition, count this many times. Chosen on PARADE's validation set. */
const EMPHASIS = 3;
const OPENING_WORDS = 20;

const EMBEDDED_CHARACTERS = 400;
const SNIPPET_CHARACTERS = 300;
const REMEMBERED_STEMS = 500_000;

const stems = new Map<string, string>();

function stem(word: string): string {
  let term = stems.get(word);
  if (term === undefined) {
    if (stems.size === REMEMBERED_STEMS) stems.clear();
    term = stemmer(word);
    stems.set(word, term);
  }
  return term;
}

/** The term frequencies by which BM25 scores an article. Their sum is its length. */
export function articleTerms({ title, text }: Article): Map<string, number> {
  const titleWords = contentWords(title);
  const frequencies = new Map<string, number>();
  for (const [position, word] of titleWords.concat(contentWords(text)).entries()) {
    const term = stem(word);
    const weight = position < titleWords.length + OPENING_WORDS ? EMPHASIS : 1;
    frequencies.set(term, (frequencies.get(term) ?? 0) + weight);
  }
  return frequencies;
}

export const kindOfName = (name: string): number => NAME_KINDS[isAbbreviation(name) ? 'abbreviation' : 'other'];

function nameTerms(article: Article): Map<string, number> {
  const title = bareTitle(article.title);
  // A title that needs no brackets has the best claim to its name.
  const kind = title === article.title && !isAbbreviation(title) ? NAME_KINDS.title : kindOfName(title);
  const others = otherNames(article).map((name): [string, number] => [termOfName(name), kindOfName(name)]);
  return new Map([[termOfName(title), kind], ...others]);
}

/** What an outline's vector is made from. */
export const embeddedText = ({ title, text }: Article): string => `${title}: ${text}`.slice(0, EMBEDDED_CHARACTERS);

export async function indexArticle(article: Article, options: ArticleOptions): Promise<IndexedArticle> {
  const { title, text, url = '' } = article;
  const vector = await options.encoder?.embed(embeddedText(article));
  const implied = options.urlPrefix && titleUrl(options.urlPrefix, title.toWellFormed());
  const record = new ByteWriter()
    .string(title)
    .string(url === implied ? '' : url)
    .string(options.withText ? snippet(text) : '')
    .sized(new Uint8Array(quantized(vector ?? new Float32Array())));
  return { frequencies: (options.weigh ?? articleTerms)(article), names: nameTerms(article), record: record.bytes };
}

function snippet(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  if (line.length <= SNIPPET_CHARACTERS) return line;
  return `${line.slice(0, SNIPPET_CHARACTERS).replace(/ \S{0,30}$|\p{Surrogate}$/u, '')}…`;
}
