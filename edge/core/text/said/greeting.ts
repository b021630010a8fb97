import { EVERYDAY, wordSet } from '../words.ts';
import { type Clause, clausesOf, isCourtesy } from './clauses.ts';

const HELLO = 'hi+|hello+|he+y+|hiya|heya|howdy|yo|greetings|good (?:morning|afternoon|evening|day)';
const GREETING = new RegExp(
  `^(?:(?:oh |ok |(?:hi|hello) and )?(?:${HELLO})|dear|to whom it may concern|(morning|afternoon|evening))(?: |$)`,
);
const GROUPS = `there all everyone everybody team teams folks guys friend friends colleagues people support helpdesk desk
  service services care department staff admin hr sir sirs madam mate again assistant bot both`;
/** Whom a greeting may be for, other than by name. */
const GROUP = wordSet(GROUPS);
const JOINS_GROUP = wordSet('and or of to the at you it help my dear');
const TITLE = /^(?:mrs?|ms|miss|dr|prof|professor)$/;
/** "Hello world" and "Hi res" greet nobody. */
const NO_PERSON = wordSet('world kitty fresh res fi vis hat jude diary sickness noon afternoon evening night');

/** A greeting with no comma after it is known by the word that opens the sentence. */
const UNPUNCTUATED = new RegExp(
  String.raw`(?<=^ {0,9}|\n|[.!?:] )(?:${HELLO})(?: (?:${[...GROUP].join('|')})){0,2} (?=(?:i|my|the|we|our|how|what|where|when|why|can|could|would|please|do|does|just|hope|is (?:it|there|my))\b)`,
  'gi',
);

function isAddressee(words: string[], ownLine: boolean): boolean {
  const named = words.filter((word) => !GROUP.has(word) && !JOINS_GROUP.has(word) && !TITLE.test(word));
  if (named.some((word) => EVERYDAY.has(word) || NO_PERSON.has(word) || /\d/.test(word))) return false;
  return (
    words.length <= 6 && named.length <= (ownLine ? 3 : 2) && !/^(?:and|or|of|to|the|at|my)$/.test(words.at(-1) ?? '')
  );
}

function isGreeting({ text, phrase, endsLine }: Clause, next: Clause): boolean {
  // "Team," or a name alone above the message.
  if (/^[\p{L} ]{2,24},\n\n$/u.test(text) && isAddressee(phrase.split(' '), false)) return true;
  const [greeting, timeOfDay] = GREETING.exec(phrase) ?? [];
  if (greeting === undefined || !/^[\p{L}\s.,:;!'’/&@—–-]*$/u.test(text) || NO_PERSON.has(next.words[0])) return false;
  const addressee = phrase.slice(greeting.length).split(' ').filter(Boolean);
  // "Morning yoga, is it good?"
  const isPlain = addressee.every((word) => GROUP.has(word)) || TITLE.test(addressee[0]);
  if (timeOfDay && !isPlain && text.endsWith(', ')) return false;
  return isAddressee(addressee, endsLine);
}

/** The second half of "Hello, team!" or of "Hi, Sam,". */
const continuesGreeting = ({ text, words }: Clause, previous?: Clause): boolean =>
  previous?.text.endsWith(', ') === true &&
  GREETING.test(previous.phrase) &&
  words.length > 0 &&
  (words.every((word) => GROUP.has(word)) || (/[,!]\s{0,2}\n/.test(text) && isAddressee(words, false)));

/** "Thanks" alone at the start answers something, as in "Thanks, the update fixed it". */
const isPleasantry = (clause: Clause): boolean =>
  isCourtesy(clause) && !/^(?:\w+ )?(?:thank|th?x|ty|cheers)(?!.* for )/.test(clause.phrase);

/** The place after the greeting and the pleasantries that start at one. The last clause is never one of them. */
function endOfOpening(clauses: Clause[], start: number): number {
  let end = start;
  for (; end < clauses.length - 1; end++) {
    const clause = clauses[end];
    const isMark = (end > start ? /^[\s.,!—–-]*$/ : /^\s*$/).test(clause.text);
    const greets = isGreeting(clause, clauses[end + 1]) || continuesGreeting(clause, clauses[end - 1]);
    if (!isMark && !greets && !isPleasantry(clause)) break;
  }
  if (end === start || end < clauses.length - 1) return end;
  // In "Good morning, Sam" the one word that is left is no message.
  const [previous, { words }] = [clauses[end - 1], clauses[end]];
  const awaitsName = !previous.endsSentence && (isPleasantry(previous) || previous.phrase.replace(GREETING, '') === '');
  return words.length === 0 || (awaitsName && words.length === 1 && !EVERYDAY.has(words[0])) ? start : end;
}

/** A text without the greeting and the pleasantries that open it, or with `anywhere`, that follow a preamble. */
export function withoutGreeting(text: string, anywhere: boolean): string {
  const clauses = clausesOf(text.replace(UNPUNCTUATED, (hello, at: number) => (anywhere || at === 0 ? '' : hello)));
  const greetsLater = (at: number): boolean =>
    (clauses[at - 1].endsSentence || clauses[at - 1].text.endsWith(': ')) &&
    /[,:!—–-]\s*$/.test(clauses[at].text.slice(-8)) &&
    (GREETING.test(clauses[at].phrase) || isPleasantry(clauses[at]));
  let kept = '';
  for (let at = 0; at < clauses.length; at++) {
    const end = at === 0 || (anywhere && greetsLater(at)) ? endOfOpening(clauses, at) : at;
    kept += end > at ? clauses[end].text.replace(/^but /i, '') : clauses[at].text;
    at = end;
  }
  return kept;
}
