// Two texts may call one thing by two names. Both are then given the shorter, so that the models read no difference.
import { sumBy } from 'es-toolkit/math';
import { sigmoid } from '../../models/probability.ts';
import { dot, unitVector } from '../../vectors.ts';
import type { Memo } from '../../work.ts';
import { countTerms } from '../analyser.ts';
import { addName, findNames, type Names } from '../glossary/names.ts';
import { queryTerms } from '../query.ts';
import type { Lookup, Outline, Retriever } from '../retriever.ts';
import { termOfName } from './keys.ts';
import { findMentions, type Mention } from './mentions.ts';

const LINKS_A_PAIR = 4;
/** The odds on a sense that the other text names too, against a rival that is otherwise as likely. */
const NAMED_TWICE = 20;
/** The log-odds that a sense gains by a cosine of one with what the text is about, and by a point of BM25. */
const TOPIC_WEIGHT = 10;
const WORDS_WEIGHT = 0.4;
const CONTEXT_OUTLINES = 5;
const CONTEXT_CHARACTERS = 200;
/** A word in this many outlines is common. */
const COMMON_FROM = 30;
/** Two outlines this near are about one thing, as when two sources give it different titles. */
const SAME_SUBJECT = 0.7;

/** A link is made from this weight on, and counts for `strict` above that one, which a tie of two senses is not. */
const LIKELY = 0.5;
export const SURE = 0.96;

export interface Link {
  outline: Outline;
  /** As each text has it. */
  names: string[];
  /** The probability that both names mean this outline. */
  weight: number;
}

/** The log-odds that each sense gains from the rest of the text: by its words, and by the outlines that they retrieve. */
async function fits(retriever: Retriever, rest: string, senses: Outline[]): Promise<number[]> {
  const topic = new Float32Array(retriever.dimensions);
  for (const { vector } of (await retriever.retrieve([rest], CONTEXT_OUTLINES)).outlines)
    for (const [at, value] of vector.entries()) topic[at] += value;
  const stems = await (retriever.lookup as Lookup).scores(
    queryTerms([rest]).map(({ term }) => term),
    senses.map(({ number }) => number as number),
  );
  const direction = unitVector(topic);
  return senses.map(
    ({ vector }, at) => TOPIC_WEIGHT * dot(vector, direction) + WORDS_WEIGHT * sumBy(stems, ({ scores }) => scores[at]),
  );
}

/** The probability that a mention means this outline and not the best of its rivals. */
async function weigh(
  retriever: Retriever,
  text: string,
  { senses, start, end }: Mention,
  meant: Outline,
): Promise<number> {
  const all = await (retriever.lookup as Lookup).outlines([...senses.keys()]);
  const isMeant = all.map(({ number, vector }) => number === meant.number || dot(vector, meant.vector) >= SAME_SUBJECT);
  if (!isMeant.includes(false)) return 1;
  const rest = `${text.slice(Math.max(0, start - CONTEXT_CHARACTERS), start)} ${text.slice(end, end + CONTEXT_CHARACTERS)}`;
  const odds = (await fits(retriever, rest, all)).map(
    (fit, at) => fit + Math.log(senses.get(all[at].number as number) as number),
  );
  const best = (side: boolean): number => Math.max(...odds.filter((_, at) => isMeant[at] === side));
  return sigmoid(Math.log(NAMED_TWICE) + best(true) - best(false));
}

const isTitled = ({ outline: { title }, names }: Link): boolean =>
  names.map(termOfName).includes(termOfName(title.replace(/ \(.*/, '')));

/** Two common words have many senses that no article is about, and one that lists both is seldom what they mean. */
async function isChance(lookup: Lookup, link: Link): Promise<boolean> {
  if (isTitled(link) || !link.names.every((name) => /^\p{L}\p{Ll}+$/u.test(name))) return false;
  const stems = await lookup.scores([...countTerms(link.names).keys()], []);
  return stems.every(({ outlines }) => outlines >= COMMON_FROM);
}

/** A source may lead two models or versions to one article. Their numbers still tell them apart. */
function mayBeOne(a: string, b: string): boolean {
  const [x, y] = [a, b].map((name) => name.match(/\d+/g)?.join());
  return termOfName(a) !== termOfName(b) && (x === undefined || y === undefined || x === y);
}

const AMOUNT =
  /(?:\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w{3,}ty|hundred|thousand|\w+illion))[ -]?$/i;

/** A few letters after an amount are a unit, whose case counts as a name's does not: Mb is not MB. */
const isUnit = (text: string, { name, start }: Mention): boolean =>
  name.length <= 4 && AMOUNT.test(text.slice(Math.max(0, start - 12), start));

/** The things that two texts name differently, at most four. No name is in two links. */
export async function findLinks(retriever: Retriever, texts: readonly string[], memo: Memo): Promise<Link[]> {
  const { lookup } = retriever;
  if (!lookup) return [];
  const [inA, inB] = (await findMentions(lookup, texts, memo)).map((some, at) =>
    some.filter((one) => !isUnit(texts[at], one)),
  );
  const meetings = inA.flatMap((a) =>
    inB.flatMap((b) => {
      const shared = [...a.senses.keys()].filter((number) => b.senses.has(number));
      return shared.length > 0 && mayBeOne(a.name, b.name) ? [{ a, b, shared }] : [];
    }),
  );
  const links: Link[] = [];
  for (const { a, b, shared } of meetings.slice(0, 2 * LINKS_A_PAIR)) {
    const terms = [a.name, b.name].map(termOfName);
    if (
      links.length === LINKS_A_PAIR ||
      links.some(({ names }) => names.some((name) => terms.includes(termOfName(name))))
    )
      continue;
    const readings: Link[] = [];
    for (const outline of await lookup.outlines(shared)) {
      const weight = (await weigh(retriever, texts[0], a, outline)) * (await weigh(retriever, texts[1], b, outline));
      readings.push({ outline, names: [a.name, b.name], weight });
    }
    const [best] = readings.sort((x, y) => y.weight - x.weight || Number(isTitled(y)) - Number(isTitled(x)));
    if (best.weight >= LIKELY && !(await isChance(lookup, best))) links.push(best);
  }
  return links;
}

/** A text with the longer name of each link replaced by the shorter. */
export function renamed(text: string, links: readonly Link[]): string {
  if (links.length === 0) return text;
  const tree: Names<string> = { next: new Map() };
  for (const { names } of links) {
    const [shorter, longer] = names.toSorted((a, b) => a.length - b.length);
    addName(tree, longer, shorter);
  }
  let [result, done] = ['', 0];
  for (const { start, end, meaning } of findNames([tree], text)) {
    result += text.slice(done, start) + meaning;
    done = end;
  }
  return result + text.slice(done);
}
