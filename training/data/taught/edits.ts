// Small edits to a text. Each says how sure it is of its effect, and the teachers weigh the rest.
import type { Random } from '../../../edge/core/random.ts';
import { pick } from '../generated/scene.ts';

/** A word's opposites and synonyms. */
export interface Thesaurus {
  opposites: ReadonlyMap<string, string[]>;
  synonyms: ReadonlyMap<string, string[]>;
}

export interface Edit {
  kind: string;
  /** How often it is tried. Most apply to few texts. */
  weight: number;
  /** Added to the teachers' logit. The entailment model overlooks modals and "and" against "or", so those need most. */
  prior: number;
  apply(text: string, random: Random, thesaurus: Thesaurus): string | undefined;
}

/** Rewrites one match, if there is any. */
function rewrite(
  text: string,
  pattern: RegExp,
  random: Random,
  by: (match: RegExpExecArray) => readonly string[] | undefined,
): string | undefined {
  const matches = [...text.matchAll(pattern)].filter((match) => by(match)?.length);
  if (matches.length === 0) return undefined;
  const match = pick(matches, random);
  return text.slice(0, match.index) + pick([...(by(match) ?? [])], random) + text.slice(match.index + match[0].length);
}

/** From lines such as `must = may, need not`. With `~` each side also becomes the other. */
function replacing(rules: string): Edit['apply'] {
  const table = new Map<string, string[]>();
  const add = (from: string, to: string): unknown => table.set(from, [...(table.get(from) ?? []), to]);
  for (const rule of rules.split(/\s*[;\n]\s*/)) {
    const [from, sign, others] = rule.split(/ ([=~]) /);
    for (const to of others.split(', ')) {
      add(from, to);
      if (sign === '~') add(to, from);
    }
  }
  const phrases = [...table.keys()].sort((a, b) => b.length - a.length).join('|');
  const pattern = new RegExp(`(?<![\\w'’-])(?:${phrases})(?![\\w'’-])`, 'gi');
  return (text, random) => rewrite(text, pattern, random, ([phrase]) => table.get(phrase.toLowerCase()));
}

const NUMBERS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const CONTENT_WORD = /(?<![\w'’-])[a-z]{4,}(?![\w'’-])/g;
const NAME = /(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+)*\b/g;
const NOUN = /(?<=\b(?:the|a|my|your|of|to|from|with|into|than) )(?!the|your|this|that)[a-z]{4,}\b/g;

function exchange(text: string, pattern: RegExp, random: Random): string | undefined {
  const matches = [...text.matchAll(pattern)];
  if (matches.length < 2) return undefined;
  const at = Math.floor(random() * (matches.length - 1));
  const [first, second] = [matches[at], matches[at + 1]];
  const between = text.slice(first.index + first[0].length, second.index);
  // Two members of a list may change places.
  if (first[0] === second[0] || /^,? ?$|\b(?:and|or|vs)\b/.test(between)) return undefined;
  return text.slice(0, first.index) + second[0] + between + first[0] + text.slice(second.index + second[0].length);
}

export const EDITS: Edit[] = [
  {
    kind: 'opposites',
    weight: 3,
    prior: -2.5,
    apply: (text, random, { opposites }) => rewrite(text, CONTENT_WORD, random, ([word]) => opposites.get(word)),
  },
  {
    kind: 'opposites',
    weight: 4,
    prior: -5,
    apply: replacing(`turn on ~ turn off; enable ~ disable; enabled ~ disabled; before ~ after; with = without
      without = with; add ~ remove; start ~ stop; lock ~ unlock; install ~ uninstall; import ~ export
      upload ~ download; increase ~ decrease; raise ~ lower; first ~ last; more ~ less; most ~ least; above ~ below
      include ~ exclude; show ~ hide; buy ~ sell; send ~ receive; earliest ~ latest; largest ~ smallest
      book = cancel; next ~ previous; pm = am; morning ~ evening; arrive ~ leave; encrypt ~ decrypt`),
  },
  {
    kind: 'negation',
    weight: 1.5,
    prior: -4,
    apply: replacing(`is = is not, isn't; are = are not, aren't; was = was not, was never; were = were not
      i want = i don't want, i no longer want; i need = i don't need, i do not need; i can = i can't, i cannot
      will = will not, won't; i have = i don't have; don't = do; can't = can; cannot = can; isn't = is`),
  },
  {
    kind: 'synonyms',
    weight: 2.5,
    prior: 0.5,
    apply: (text, random, { synonyms }) => rewrite(text, CONTENT_WORD, random, ([word]) => synonyms.get(word)),
  },
  {
    kind: 'synonyms',
    weight: 5,
    prior: 4,
    apply:
      replacing(`how do i ~ how can i, how should i, how would i, how to, what is the way to; can you ~ could you, would you, will you
      i want ~ i would like, i'd like; i need to ~ i have to, i must; can i ~ may i, could i, am i able to
      cannot ~ can't; do not ~ don't; turn on ~ switch on, enable; turn off ~ switch off, disable; buy ~ purchase
      display ~ show; remove ~ delete; start ~ begin; help ~ assist; usually ~ normally; what is ~ what's
      at least = no less than, a minimum of; at most = no more than; more than = over; every = each; without = with no
      how long does = how long will; how much does = how much will; how much is = how much will it be for
      not possible ~ impossible; not available ~ unavailable; not able ~ unable; before = prior to; must = will have to`),
  },
  {
    kind: 'modals',
    weight: 12,
    prior: -7,
    apply: replacing(`must = may, need not, can, might; should i = did i; may be = must be, will be, cannot be
      can be = must be, should be; have to = are allowed to, don't have to; has to = is allowed to, doesn't have to
      will be = might be, was; should be = may be, need not be; might = will, must; you should = you may, you need not
      you can = you must; do i have to = am i allowed to; do i need to = am i allowed to; required = optional, allowed`),
  },
  {
    kind: 'quantifiers',
    weight: 6,
    prior: -6,
    apply:
      replacing(`all = some, most, only some; some of = all of, none of; most of = all of, few of; every = one, every other
      at least ~ at most; more than = less than, exactly; less than = more than; always ~ sometimes, never, rarely
      usually = always, rarely; often = always, seldom; everyone ~ someone, no one; everything ~ something, nothing
      both = one of the; many of = all of, a few of`),
  },
  {
    kind: 'tense',
    weight: 4,
    prior: -6,
    apply: replacing(`was = will be; were = will be; has been = will be; have been = will be; did i = will i, should i
      when did = when will; when will = when did; did you = will you; is still = is no longer; i have = i used to have
      he is = he used to be; she is = she used to be; i live = i used to live; yesterday ~ tomorrow, today`),
  },
  { kind: 'and-or', weight: 1.5, prior: -4.5, apply: replacing('and ~ or') },
  {
    kind: 'question',
    weight: 1.5,
    prior: -4,
    apply: replacing(
      'when = where, why; where = when, why; why = when, where; how do = why do, when do; how much = how often',
    ),
  },
  {
    kind: 'numbers-dates',
    weight: 2,
    prior: -6,
    apply: (text, random) =>
      rewrite(text, /\b\d{1,6}\b/g, random, ([digits]) => [
        `${Number(digits) + 1}`,
        `${Number(digits) + 3}`,
        `1${digits}`,
      ]),
  },
  {
    kind: 'digits-words',
    weight: 4,
    prior: 4,
    apply: replacing(
      NUMBERS.map((word, value) => `${word} = ${value}`)
        .slice(2)
        .join(';'),
    ),
  },
  {
    kind: 'digits-words',
    weight: 3,
    prior: 4,
    apply: (text, random) =>
      rewrite(text, /(?<= )\d+(?= [a-z])/g, random, ([digits]) => NUMBERS.slice(+digits, +digits + 1)),
  },
  { kind: 'roles', weight: 6, prior: -3.5, apply: (text, random) => exchange(text, NAME, random) },
  { kind: 'roles', weight: 3, prior: -3.5, apply: (text, random) => exchange(text, NOUN, random) },
  {
    kind: 'symmetric',
    weight: 8,
    prior: 4,
    apply: (text, random) =>
      rewrite(
        text,
        /(?<=\b(?:between|both|of|for|the|with|compare|or) )(\w{3,}) (and|or|vs\.?) (\w{3,})(?=[.,?]|$)/gi,
        random,
        ([, a, link, b]) => [`${b} ${link} ${a}`],
      ),
  },
  {
    kind: 'qualifiers',
    weight: 4,
    prior: -3,
    apply: (text, random) =>
      rewrite(
        text,
        /(?<=(?:\S+ ){3}\S+),? (?:if|unless|except|without|only|before|after|until) [^,.?]{4,50}(?=[.?]?$)/g,
        random,
        () => [''],
      ),
  },
];

const TOTAL = EDITS.reduce((sum, { weight }) => sum + weight, 0);

export function drawEdit(random: Random): Edit {
  let left = random() * TOTAL;
  for (const edit of EDITS) {
    left -= edit.weight;
    if (left < 0) return edit;
  }
  return EDITS[0];
}
