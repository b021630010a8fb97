// Wikipedia says many things twice, in English and in Simple English, which makes loosely worded pairs of prose.
import { readRows } from '../table.ts';
import type { GroupedText } from './open.ts';

const SENTENCE_END = /(?<=[a-z)]{2}[.?!])\s+(?=[A-Z])/;
const ASIDE = /\s*\([^()]*\)/g;
/** Up to the verb of "X is a Y". */
const SUBJECT = /^.{1,60}? (?:is|are|was|were|means|refers to) (?=(?:\S+ ){4})/;
/** Years mark people, places and events, whose openings repeat a name more than they explain anything. */
const YEAR = /\b\d{4}\b/;

async function sentencesByTitle(paths: string[]): Promise<Map<string, string[]>> {
  const articles = new Map<string, string[]>();
  for (const path of paths) {
    await readRows(path, { columns: 1, header: false }, ([line]) => {
      const { title, text } = JSON.parse(line);
      articles.set(title, text.replace(ASIDE, '').replace(/\s+/g, ' ').split(SENTENCE_END, 2));
    });
  }
  return articles;
}

const isShort = (sentence = ''): boolean => /^(?:\S+ ){5,31}\S+$/.test(sentence);

/**
 * The first sentences of each article that both editions have make a group, every other time without their subject,
 * as a definition. Second sentences are about the same thing and say something else, so they have no group.
 */
export async function readOpenings(simplePaths: string[], fullPaths: string[]): Promise<GroupedText[]> {
  const [simple, full] = [await sentencesByTitle(simplePaths), await sentencesByTitle(fullPaths)];
  const texts: GroupedText[] = [];
  for (const [index, [title, ours]] of [...full].entries()) {
    const theirs = simple.get(title) ?? [];
    if (!isShort(ours[0]) || !isShort(theirs[0]) || (YEAR.test(ours[0]) && index % 3 > 0)) continue;
    for (const first of [ours[0], theirs[0]]) {
      texts.push({ text: index % 2 === 0 ? first.replace(SUBJECT, '') : first, group: title });
    }
    if (isShort(theirs[1])) texts.push({ text: theirs[1] });
  }
  return texts;
}
