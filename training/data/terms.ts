// Pairs that turn on a term, made from a pack's leads: a term against its other name or its definition, and against a
// sibling's. An article and its siblings lie in one split.
import { crc32 } from 'node:zlib';
import { isAbbreviation, termOfName } from '../../edge/core/knowledge/names/keys.ts';
import type { Pack } from '../../edge/core/knowledge/pack.ts';
import { type Random, seededRandom, shuffled } from '../../edge/core/random.ts';
import type { Article } from '../knowledge/article.ts';
import { atHand, leadsFolder, leadsOf } from '../knowledge/leads.ts';
import { openingOf, withoutAsides } from '../knowledge/opening.ts';
import { bareTitle, otherNames } from '../knowledge/other-names.ts';
import type { Example, Split } from './example.ts';
import { pick } from './generated/scene.ts';
import { QUESTIONS } from './generated/term-questions.ts';
import { readTermRows } from './readers/own.ts';
import { LEAD_TERMS } from './texts.ts';

/** Where it has a title too, its definition is one in other words than the pack has indexed. */
const RETELLINGS = 'simple-english';
/** How many outlines are searched for a sibling, of which about a fifth lie in each held-out split. */
const SIBLING_DEPTH = 16;
/** The share of pairs whose question is reworded too. */
const REWORDED = 0.35;

interface Entry {
  title: string;
  split: Split;
  /** As a sentence would have them. The first is the title. */
  names: string[];
  terms: Set<string>;
  definition?: string;
  lead: string;
}

const termOfPhrase = (phrase: string): string => termOfName(phrase.replace(/^(?:an?|the) /, ''));

function splitOf(title: string): Split {
  const share = (crc32(title) % 100) / 100;
  return share < 0.6 ? 'train' : share < 0.8 ? 'validation' : 'test';
}

function definitionOf(lead: string): string | undefined {
  const { verb = '', definition = '' } = openingOf(lead) ?? {};
  const [clause] = definition.split(/[;:]|, (?=which|and|but|such|or|\w+ly|\w+ing)/);
  return /^(?:is|are|refers? to)$/.test(verb) && /^(?:an?|the) (?:[^\s…]+ ){4,17}\w+$/.test(clause)
    ? clause
    : undefined;
}

function entryOf(article: Article): Entry {
  const all = [bareTitle(article.title), ...otherNames(article)];
  const start = article.text.slice(0, 400).toLowerCase();
  const names = all.map((name) => {
    const inSentence = isAbbreviation(name) || / \p{Lu}/u.test(name) ? name : name[0].toLowerCase() + name.slice(1);
    return start.startsWith('a ') ? `${/^[aeiou]/i.test(name) ? 'an' : 'a'} ${inSentence}` : inSentence;
  });
  const { title, text: lead } = article;
  return {
    title,
    split: splitOf(title),
    names,
    terms: new Set(all.map(termOfName)),
    definition: definitionOf(lead),
    lead,
  };
}

/** Something else that the lead speaks of. Its words retrieve the article as another name's would. */
function mentionedIn({ lead, terms }: Entry, random: Random): string | undefined {
  const phrases = withoutAsides(lead.slice(0, 600)).matchAll(
    /\b(?:of|by|with|include|including|and|to) ((?:an? |the )?(?:[a-z-]{4,} ){0,2}[a-z-]{5,})(?=[,.])/g,
  );
  const others = Array.from(phrases, ([, phrase]) => phrase).filter((phrase) => !terms.has(termOfPhrase(phrase)));
  return others.length > 0 ? pick(others, random) : undefined;
}

/** About as many as `counts` asks for. */
export async function termPairs(
  retriever: Pack,
  counts: Partial<Record<Split, number>>,
): Promise<Record<Split, Example[]>> {
  const sources = atHand(retriever.manifest);
  if (sources.sources.length === 0) {
    throw new Error(
      `${leadsFolder(retriever.manifest.sources[0])} is missing, and term pairs are made from it. docs/training.md says how to make it.`,
    );
  }
  const entries = new Map((await leadsOf(sources)).map((article) => [article.title, entryOf(article)]));
  const retold = await leadsOf(atHand({ sources: [RETELLINGS] }));
  const otherLeads = new Map(retold.map(({ title, text }) => [title, text]));
  const written = new Set((await readTermRows()).flatMap(({ names }) => names.map(termOfPhrase)));
  // The articles of our written terms stay unseen too.
  for (const { title, split, terms } of entries.values())
    if (split === 'train' && !terms.isDisjointFrom(written)) entries.delete(title);

  async function pairsOf(entry: Entry, random: Random): Promise<Example[]> {
    const { title, names, definition, lead } = entry;
    const retelling = otherLeads.get(title);
    const reworded = retelling && retelling !== lead ? definitionOf(retelling) : undefined;
    if (names.length === 1 && !reworded && (!definition || random() < 0.75)) return [];
    const { outlines } = await retriever.retrieve(
      [random() < 0.5 ? title : `${title} ${definition ?? ''}`],
      SIBLING_DEPTH,
    );
    const siblings = outlines
      .flatMap((outline) => entries.get(outline.title) ?? [])
      .filter(({ split, terms }) => split === entry.split && terms.isDisjointFrom(entry.terms));
    if (siblings.length === 0) return [];

    function pair(
      kind: string,
      label: 0 | 1,
      one: string,
      other: string | undefined,
      isOtherQuestion = false,
    ): Example[] {
      const wordings = pick(QUESTIONS, random);
      const first = pick(wordings, random);
      const second = isOtherQuestion
        ? pick(
            QUESTIONS.filter((some) => some !== wordings),
            random,
          )[0]
        : random() < REWORDED
          ? pick(wordings, random)
          : first;
      const [text_a, text_b] = [first.replace('{}', () => one), second.replace('{}', () => other ?? '')];
      return other ? [{ text_a, text_b, label, target: label, source: LEAD_TERMS, group: title, kind }] : [];
    }
    const [name, otherName] = shuffled(names, random);
    const siblingsDefinition = siblings.find((sibling) => sibling.definition)?.definition;
    const rival = entry.split === 'train' && random() < 0.3 ? mentionedIn(entry, random) : undefined;
    const defined = siblingsDefinition && (reworded ?? (otherName && random() < 0.6 ? undefined : definition));
    return [
      ...(otherName
        ? [...pair('name', 1, name, otherName), ...pair('name', 0, name, rival ?? pick(siblings[0].names, random))]
        : []),
      ...(defined ? [...pair('definition', 1, name, defined), ...pair('definition', 0, name, siblingsDefinition)] : []),
      ...(entry.split === 'train' && random() < 0.2 ? pair('question', 0, name, defined || otherName, true) : []),
    ];
  }

  const pairs: Record<Split, Example[]> = { train: [], validation: [], test: [] };
  for (const entry of shuffled([...entries.values()], seededRandom(1))) {
    const some = pairs[entry.split];
    if (some.length < (counts[entry.split] ?? 0))
      some.push(...(await pairsOf(entry, seededRandom(crc32(entry.title)))));
  }
  return pairs;
}
