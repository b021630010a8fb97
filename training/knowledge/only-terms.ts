// Most of an encyclopedia is about people, places and works, whose outlines seldom decide whether two texts mean the same.
import { isAbbreviation } from '../../edge/core/knowledge/names/keys.ts';
import type { Article } from './article.ts';
import { openingOf } from './opening.ts';
import { bareTitle, otherNames } from './other-names.ts';
import { toArticle } from './sources/lead.ts';
import type { Entry } from './sources/page.ts';

const DATED = /\b(?:1\d|20)\d\d\b|\bborn\b|\b(?:BC|AD)\b/;
const ONE_OF_A_KIND =
  /\b(?:towns?|city|village|commune|municipalit\w+|county|district|province|region|capital|parish|suburb|prefecture|department|canton|river|lake|island|mountain|film|movie|album|song|band|novel|book|play|opera|poem|episode|television|show|magazine|newspaper|journal|conference|character|game|club|team|league|school|university|station|company|singer|actor|king|god|goddess|mythology|moon|genus|given name|surname)\b/;

export function isAboutATerm(article: Article): boolean {
  const title = bareTitle(article.title);
  const start = article.text.slice(0, 600);
  const opening = openingOf(start);
  if (/^\d|, |\b\d{4}\b|.. (?:in|of) (?:the )?\p{Lu}/u.test(title) && !/^\d+\p{L}/u.test(title)) return false;
  // A common noun is written with a small letter, or after "a".
  if (/^An? /.test(start) ? !/ \p{Lu}/u.test(title) : start.includes(` ${title.toLowerCase()}`)) return true;
  if (!opening || DATED.test(opening.subject) || / (?:was|were) $/.test(start.slice(0, opening.subject.length + 5)))
    return false;
  const kind = `${opening.definition.split(' ', 10).join(' ')} ${article.title.slice(title.length)}`;
  if (DATED.test(kind)) return false;
  const [names, isInCapitals] = [otherNames(article), / \p{Lu}/u.test(title)];
  if ([title, ...names].some(isAbbreviation) && names.length > 0) return true;
  if (isInCapitals) return false;
  return names.some((name) => /^\p{Ll}/u.test(name)) || !(ONE_OF_A_KIND.test(kind) || /\p{Lu}/u.test(kind));
}

/** Of the articles with one title the first stays, and the others give it their names. */
export async function* termsAmong(entries: AsyncIterable<Entry>): AsyncGenerator<Entry> {
  const titles = new Set<string>();
  for await (const entry of entries) {
    const article = 'skipped' in entry ? entry : toArticle(entry);
    if ('skipped' in article) {
      yield article;
    } else if (titles.has(article.title)) {
      const redirects = { names: otherNames(article), to: article.title };
      yield { skipped: 'repeated title', where: article.title, redirects };
    } else if (isAboutATerm(article)) {
      titles.add(article.title);
      yield entry;
    } else {
      yield { skipped: 'not about a term', where: article.title };
    }
  }
}
