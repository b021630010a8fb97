// The other names that a lead gives its subject. The patterns are of English.
import { canBeFound, isAbbreviation, LONGEST_NAME_WORDS, termOfName } from '../../edge/core/knowledge/names/keys.ts';
import { type Opening, openingOf, SENTENCE_END, withoutAsides } from './opening.ts';

const READ_CHARACTERS = 2500;

const ADVERB =
  '(?:common|former|previous|original|simp|(?:in)?formal|colloquial|official|popular|usual|general|frequent|occasional|alternat(?:iv)?e|(?:histor|techn|med|typ|specif|scientif)ical|traditional|wide|proper|precise|correct|accurate|ful|rare|equivalent|various|local|initial|current)ly';
const MANNER = String.raw`(?:(?:also|often|sometimes|(?:more|most|less) \w+|otherwise|better|best|just|now|still|then|later|${ADVERB}),? )`;
const CALLED = String.raw`(?:known|referred(?: to)?|called|named|termed|spel(?:led|t)|written|abbreviated|shortened|short for|stylized|sold under the (?:\w+ )?names?|(?:brand|trade) names?)(?: ${ADVERB})?(?: in [\w ]{2,30}(?= as))?(?: (?:as|to|by(?: (?:the|its) (?:\w+ )?(?:names?|terms?|acronym|abbreviation|initials))))?(?: just| simply)?`;
const LABEL = String.raw`(?:a\.?k\.?a\.?|abbr\w*\.?|acronym|synonyms?|in (?:short|full)|(?:British|American|Commonwealth|US|UK)(?: English)?(?=:))`;
/** What announces a name. */
const CUE = new RegExp(
  `^(?:(?:and|or|but|which (?:is|are)) )?(?:${MANNER}*(?:${CALLED}|${LABEL}|the medical term for)(?::? |$)|${MANNER}+|(?<=or ))`,
  'i',
);
/** A name with one of these before it is another thing's, or holds only in part. */
const DOUBT =
  /\b(?:not|never|confused|(?:incorrect|mistaken|erroneous|wrong|inaccurate|misleading|improper|loose|collective)ly|when|if|including|such as|e\.g|especially|particularly)\b/i;
const AFTERWORD =
  / (?:in(?! situ| vi| utero)|by|among|amongst|because|due|which|that|where|since|after|for short|outside|within|depending|to distinguish)\b.*/;
const NO_NAME =
  /^(?:it|its|they|this|these|there|one|some|many|in|of|from|for|with|to|as|at|on|by|see|etc|ie|i\.e|plural|pl|singular|sg|pronounced|pronunciation|literally|lit|meaning|born|died|listen|and|or|other|others|after|among|because|according|derived|coined|both|symbol|same|be|feminine|masculine|female|male)\b(?!-)|\b(?:English|Latin|Greek|America|meaning|spelling|is|are|was|who|called|known|referred|also|either|commonly|\w{4,}ally)\b|^U\.?[KS]\.?$| (?:and|or|as|of|from|for|to)$/;

/** Less a part in brackets that tells it from others. */
export const bareTitle = (title: string): string => title.replace(/ \([^()]*\)$/, '');

function cleanName(phrase: string): string[] {
  const name = phrase
    .replace(AFTERWORD, '')
    .replace(/["“”]|(?<!\w)['‘]|['’]$/g, '')
    .trim()
    .replace(/^(?:(?:an?|the) )?(?:(?:term|word|name|acronym|abbreviation) )?(?=\S)|[.,]+$/gi, '');
  const isName =
    /^[\p{Script=Latin}\d][\p{Script=Latin}\d '’./&+#–-]{1,79}$/u.test(name) &&
    /\p{L}/u.test(name) &&
    name.split(/[ –-]/).length <= LONGEST_NAME_WORDS &&
    !NO_NAME.test(name.replace(/^\p{Lu}(?=\p{Ll})/u, (first) => first.toLowerCase()));
  return isName ? [name] : [];
}

/** The names of "A, B or C, also called D and E". A phrase that nothing announces is a remark, and ends the list. */
function listedNames(list: string, announced: boolean): string[] {
  const names: string[] = [];
  const phrases = list.split(/[,;]["”]? |[ ]?[—]| – | (?=or |also |(?:commonly|sometimes|often) (?:known|called))/);
  const lastOr = phrases.findLastIndex((phrase) => phrase.startsWith('or '));
  let isList = announced;
  for (const [at, phrase] of phrases.map((one) => one.trim()).entries()) {
    if (DOUBT.test(phrase)) break;
    const cue = at > 0 || announced ? CUE.exec(phrase)?.[0] : undefined;
    isList ||= cue !== undefined;
    const rest = phrase.slice(cue?.length).replace(/^and /, '');
    if (isList) names.push(...[rest, ...rest.split(' and ')].flatMap(cleanName));
    else if (at === 0 || at < lastOr || isAbbreviation(rest)) names.push(...cleanName(rest));
  }
  return names;
}

/** Brackets hold names, but also origins, translations, dates, sounds, countries and what an acronym is made of. */
function namesInAsides(subject: string, known: string[], title: string): string[] {
  const clauses = [...subject.matchAll(/ \(((?:[^()]|\([^()]*\))*)\)/g)].flatMap(({ 1: aside, index }) => {
    const before = withoutAsides(subject.slice(0, index)).replace(/["”,]+$/, '');
    return known.some((name) => before.includes(name, before.length - name.length - 12)) ? aside.split(';') : [];
  });
  return clauses.flatMap((whole) => {
    const clause = withoutAsides(whole).replace(/^[\s,]+/, '');
    const [own] = clause.split(/(?:^|, )(?:from|plural|pl\.|singular|pronounced|literally|meaning|born|named)\b/i);
    if (/:|\d{4}|\/.*\/|^in /i.test(own.replace(CUE, ''))) return [];
    if (CUE.test(own)) {
      const names = listedNames(own, true);
      return [...names, ...namesInAsides(whole, names, title).filter(isAbbreviation)];
    }
    const isPlain = !/^["“]|,.*,/.test(own) && (isAbbreviation(title) || !/^\p{Lu}\p{Ll}/u.test(own));
    return listedNames(own, false).filter((name) => isPlain || isAbbreviation(name));
  });
}

/** "In computing, a cache" is about a cache. */
function withoutSetting(subject: string): string {
  if (!/^(?:In|Within|For|According|As|On|With|Among|Under)\b/.test(subject)) return subject;
  const setting = /^[^(]*?, (?=(?:an?|the) )/.exec(subject) ?? /^(?:[^(]*?,? and )?[^,(]*, /.exec(subject);
  return setting ? subject.slice(setting[0].length) : '';
}

/** "Syncope is the medical term for fainting", and "BIOS stands for…". */
function namesInDefinition({ verb, definition }: Opening): string[] {
  const start = /^(?:an?|the|another) (?:\w+ )?(?:term|name|word|abbreviation|acronym) for (?!an? |the |any )/.exec(
    definition,
  );
  const list = definition.slice(start?.[0].length).split(/[,;]/)[0];
  return verb === 'stands for' || (start && list.split(' ').length <= 4) ? listedNames(list, true) : [];
}

function namesInOpening(title: string, text: string): string[] {
  const opening = openingOf(text);
  const subject = opening && withoutSetting(opening.subject);
  if (!opening || !subject) return [];
  const listed = listedNames(withoutAsides(subject), false);
  const names = [...listed, ...namesInAsides(subject, listed, title), ...namesInDefinition(opening)];
  const own = termOfName(title);
  // "Upload and download" is about two things.
  if (/,| (?:and|or|vs\.?|versus) /.test(title)) return names.filter(isAbbreviation);
  if (names.some((name) => termOfName(name) === own)) return names;
  // "Causes of cancer" begins with cancer. Other titles are just not the name that the lead prefers.
  const isBroader = names.length > 0 && own.includes(termOfName(names[0]).slice(1));
  return /^(?:an?|the) /.test(opening.definition) && !isBroader && !/ (?:of|in|and) /.test(`${title} ${names[0]}`)
    ? names
    : [];
}

const IS_CALLED = new RegExp(
  `^(?:in [^,]{2,40},? )?(?:(?:an?|the) )?(.{2,80}?) (?:is|are|(?:can|may)(?: also)? be) (?=${MANNER}*${CALLED} )`,
  'i',
);
const OTHER_NAMES =
  /^(?:other|another|alternative) (?:\w+ )?(?:names?|terms?)(?: for (.{2,40}?))? (?:are|is|include):? /i;
/** Past the first sentences, these may be anything. */
const PRONOUN = /^(?:it|they|(?:this )?(?:condition|disease|disorder))$/i;

/** "It is also called A or B", "Other names include A and B", and a known name with its abbreviation. */
function namesFurtherOn(known: string[], text: string): string[] {
  const terms = new Set(known.map(termOfName));
  const said = text.split(SENTENCE_END).flatMap((whole, at) => {
    const sentence = withoutAsides(whole);
    const [start, subject = 'it'] = IS_CALLED.exec(sentence) ?? OTHER_NAMES.exec(sentence) ?? [];
    const isOurs = start && (terms.has(termOfName(subject)) || (at < 3 && PRONOUN.test(subject)));
    return isOurs ? listedNames(sentence.slice(start.length), true) : [];
  });
  const abbreviated = [...text.matchAll(/s? \(([A-Z]\w{1,7})\)/g)].filter(({ 1: short, index }) => {
    const before = text.slice(Math.max(0, index - 100), index + 1).toLowerCase();
    const abbreviates = (name: string): boolean =>
      name[0] === short[0].toLowerCase() && /^s?\s?$/.test(before.split(name).at(-1) ?? '');
    return isAbbreviation(short) && known.some((name) => abbreviates(name.toLowerCase()));
  });
  return [...said, ...abbreviated.map(([, short]) => short)];
}

/** Each once, and without the title. */
export function otherNames({ title, text, names = [] }: { title: string; text: string; names?: string[] }): string[] {
  const [own, lead] = [bareTitle(title), text.slice(0, READ_CHARACTERS)];
  const first = namesInOpening(own, lead);
  const all = [...first, ...namesFurtherOn([own, ...first], lead), ...names.map(bareTitle).filter(canBeFound)];
  const byTerm = new Map(all.toReversed().map((name) => [termOfName(name), name]));
  byTerm.delete(termOfName(own));
  return [...byTerm.values()].reverse();
}
