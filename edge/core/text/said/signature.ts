// No rule here looks at capitals, since a message may be all in one case. A name is a few words that say nothing.
import { EVERYDAY, wordSet, wordsIn } from '../words.ts';
import { type Clause, clausesOf, isCourtesy } from './clauses.ts';
import { joinParts } from './sentences.ts';

const SIGN_OFF =
  /^(?:(?:thanks?(?: you)? (?:and )?)?(?:with )?(?:(?:kind|kindest|best|warm|warmest|many) )?(?:regards|rgds)|(?:with )?(?:best|warm) wishes|all the (?:very )?best|yours (?:sincerely|faithfully|truly)|sincerely(?: yours)?|with (?:gratitude|appreciation))$/;
/** These sign off only where they open a sentence. */
const SHORT_SIGN_OFF = /^(?:best|yours|warmly|respectfully|cordially|br|ta|bye|goodbye)$/;
const DEVICE =
  /^(?:sent (?:from|via|using|with) (?:my |the )?(?:\w+ ){0,2}(?:iphone|ipad|phone|smartphone|mobile|android|tablet|device|blackberry|galaxy|pixel|outlook|mail|gmail)(?: \w+){0,3}|get outlook for \w+|(?:please )?(?:excuse|forgive) (?:any |my |the )?(?:typos|brevity)(?: and \w+)?)$/;

const JOB_OR_FIRM =
  wordSet(`manager director engineer officer assistant analyst lead head specialist coordinator ceo cto
  cfo coo vp president founder owner consultant administrator admin developer designer executive associate supervisor
  representative accountant partner chief senior technician teacher nurse student professor secretary advisor architect
  sales marketing finance operations accounts purchasing procurement hr department dept team office services solutions
  ltd limited inc llc llp plc gmbh corp corporation co company group university school college hospital support service desk`);
const IN_TITLES = wordSet('of and for at the it to help delivery new');
const CONTACT_LABEL = /^(?:tel|telephone|phone|ph|mobile|mob|cell|fax|direct|office|e ?mail|web|website|[tmefpw])$/;
const PHONE =
  /^(?:(?:tel|telephone|phone|ph|mobile|mob|cell|fax|direct|office|[tmfp]) )?(?:\d+ ?){1,7}(?:(?:ext|x) ?\d+)?$|^(?:ext|extension|x) ?\d+$/;
const ONLINE = /^(?:\w{1,8}:? )?\S{0,64}(?:\w@\w|www\.|https?:|\.(?:com|org|net|io|co|example)\b)\S{0,99}$/i;
const PLACE =
  /\d.* (?:street|st|road|rd|avenue|ave|lane|way|drive|blvd|square|park)\b|^(?:suite|floor|po box) \d|\b[a-z]{1,2}\d\w? \d[a-z]{2}$|^(?:\w+ )?[a-z]{2} \d{5}$/;
const PRONOUNS = /\(?\b(?:she\/her|he\/him|they\/them)(?:\/\w{3,6})?\)?/i;

/** A sentence that has one of these may be quoting the courtesy at its end. */
const MENTIONS =
  /\b(?:say|says|said|saying|write|wrote|spell|translate|means?|words?|phrase|reply|sign(?! (?:in|up|out))|end)\b|: /i;
const GOVERNS = wordSet(`a an the my our your his her their to of for with no and or as big give gave send sent use is
  was special called like about without than vs three`);
/** After one of these, a name and a title are what the message is about. */
const INTRODUCES =
  /\b(?:following|below|these|(?:this|new) (?:address|contact|person|user|hire|starter|employee|colleague)s?)\b/i;
/** After one of these, so is a number or an address. */
const ASKS_FOR_CONTACT =
  /\b(?:(?:this|new) (?:address|number|e-?mail)|(?:address|number|details) (?:is |are )?below)\b/i;
/** Under a name, a line with one of these words is still a signature's: "Open from 9 to 5", "Follow us on…". */
const IN_SMALL_PRINT = wordSet(
  'a an the of and for at in on to from by with since us our no it new open order payment delivery help email website online',
);
const ITEM =
  /\b(?:order|invoice|ticket|account|booking|case|ref|reference|id|serial|sku|code|error|version|size|quantity|qty|amount|total)\b.{0,12}\d/;

/** How many clauses of a signature may be bare names: a person, a firm and a town. */
const MAX_NAMES = 3;
const MAX_CLAUSES = 24;

type Kind = 'name' | 'title' | 'contact' | 'mark';

function kindOf(clause: Pick<Clause, 'text'>): Kind | undefined {
  const text = clause.text.replace(PRONOUNS, '');
  if (text.length > 120 || text.includes('?')) return undefined;
  const words = wordsIn(text);
  const phrase = words.join(' ');
  if (words.length === 0) return /^[\s_=*~|—–-]*$/.test(text) ? 'mark' : undefined;
  const digits = phrase.replace(/\D/g, '').length;
  const isPhone =
    digits <= 20 && (digits >= 7 || phrase.includes('x')) && PHONE.test(phrase.replace(/\d+(?: \d+)*/, '0'));
  if (isPhone || CONTACT_LABEL.test(phrase) || ONLINE.test(text.trim())) return 'contact';
  const says = (word: string): boolean => EVERYDAY.has(word) && word.length > 1;
  if (words.some((word) => says(word) && !IN_TITLES.has(word))) return undefined;
  if (PLACE.test(phrase)) return 'contact';
  if (digits > 0) return undefined;
  if (words.length <= 8 && words.some((word) => JOB_OR_FIRM.has(word))) return 'title';
  const isName =
    words.length <= 4 &&
    !words.some(says) &&
    words[0] !== 'i' &&
    /^[-—–~]{0,2} ?\p{L}[\p{L}\p{M}\s.,!'’&|()—–-]*$/u.test(text);
  return isName ? 'name' : undefined;
}

/** Whatever else stands in a block under a name, unless it says something or gives an item's number. */
const isSmallPrint = ({ text, phrase, words }: Clause): boolean =>
  words.length <= 10 &&
  !/[?=]|:\s*$/.test(text) &&
  !/^p ?s\b/.test(phrase) &&
  !ITEM.test(phrase) &&
  words.every((word) => !EVERYDAY.has(word) || IN_SMALL_PRINT.has(word));

const isSignOff = (clause: Clause): boolean =>
  isCourtesy(clause) || SIGN_OFF.test(clause.phrase) || (clause.words.length <= 10 && DEVICE.test(clause.phrase));

/** "Thanks Sam", with no comma. */
function isSignedOff(clause: Clause): boolean {
  const [, name] =
    /^(?:(?:many )?thanks|thank you|cheers|(?:kind |best |warm )?regards) (\S+(?: \S+)?)$/.exec(clause.phrase) ?? [];
  return name !== undefined && kindOf({ text: name }) === 'name';
}

/** Whether the clause at a place could open the end of a message, going by what is before it. */
function opensEnding(clauses: Clause[], at: number): boolean {
  const [previous, clause] = [clauses[at - 1], clauses[at]];
  if (/["'“‘`:]/.test(clause.text[0]) || previous.text.trimEnd().endsWith(':')) return false;
  if (previous.endsSentence) {
    return (
      isSignOff(clause) || isSignedOff(clause) || SHORT_SIGN_OFF.test(clause.phrase) || clause.text.trim() === '--'
    );
  }
  if (!isSignOff(clause) || /["”`]/.test(clause.text)) return false;
  const isUnmarked = /[\p{L}\p{N}] $/u.test(previous.text);
  const isObject =
    GOVERNS.has(previous.words.at(-1) ?? '') || (previous.phrase.endsWith(' in') && clause.phrase === 'cheers');
  const sentence =
    joinParts(clauses.slice(Math.max(0, at - 16), at))
      .split(/[.!?]\s|\n/)
      .at(-1) ?? '';
  return !DEVICE.test(clause.phrase) && !MENTIONS.test(sentence) && !(isUnmarked && isObject);
}

/** A signature with no sign-off: "- Sam" after a full stop, or a name on a line above a title or a firm. */
function opensBareSignature(clauses: Clause[], at: number): boolean {
  const [previous, clause] = [clauses[at - 1], clauses[at]];
  const isFinished = /[.!?]$/.test(previous.text.trimEnd());
  const rest = clauses.slice(at, at + 4).map(kindOf);
  if (isFinished && /^[-—–~]/.test(clause.text) && clauses.length - at <= 3) {
    const [name, title] = clauses.slice(at).filter(({ words }) => words.length > 0);
    return name?.words.length <= 2 && kindOf(name) === 'name' && (!title || kindOf(title) === 'title');
  }
  const [first, ...others] = rest.filter((kind) => kind !== 'mark');
  const isBlock = first === 'name' && (others[0] === 'title' || (others[0] === 'name' && others[1] === 'title'));
  return isBlock && previous.endsLine && (isFinished || /\n\s?\n/.test(previous.text));
}

/** The place after the sign-offs and the signature that start at one. They end with a line, or before a P.S. */
function endOfSignature(clauses: Clause[], start: number, keepsContacts: boolean): number {
  let [end, names, isSigned, inBlock] = [start, 0, false, false];
  for (let at = start; at < Math.min(clauses.length, start + MAX_CLAUSES); at++) {
    const clause = clauses[at];
    const signsOff = isSignOff(clause) || SHORT_SIGN_OFF.test(clause.phrase);
    const known = signsOff ? 'mark' : isSignedOff(clause) ? 'name' : kindOf(clause);
    const kind: Kind | undefined = known ?? (inBlock && isSmallPrint(clause) ? 'contact' : undefined);
    // A number straight after "Thanks" is more likely the one that was asked for.
    if (!kind || (kind === 'contact' && (!isSigned || keepsContacts))) break;
    if (kind === 'name' && ++names > MAX_NAMES && !inBlock) break;
    isSigned ||= kind !== 'mark' || clause.text.trim() === '--';
    if (clause.endsLine) inBlock = isSigned && clauses[start - 1].endsLine && !/\n\s?\n/.test(clause.text);
    const isWhole =
      clause.endsLine || (clause.endsSentence && (signsOff || isSigned)) || /^p ?s\b/.test(clauses[at + 1]?.phrase);
    if (isWhole) end = at + 1;
  }
  return end;
}

/** A text without its thanks, sign-offs and signatures. What follows them, such as a P.S., stays. */
export function withoutSignature(text: string): string {
  const clauses = clausesOf(text);
  const mayBeBare = !INTRODUCES.test(text) && !/^\s{0,4}[-*•] .*\n\s{0,4}[-*•] /m.test(text);
  const keepsContacts = ASKS_FOR_CONTACT.test(text);
  const kept: string[] = [];
  let hasSpoken = false;
  for (let at = 0; at < clauses.length; ) {
    const opens = hasSpoken && (opensEnding(clauses, at) || (mayBeBare && opensBareSignature(clauses, at)));
    const end = opens ? endOfSignature(clauses, at, keepsContacts) : at;
    if (end > at) {
      // "It is late, thanks. Please look" keeps the stop between its sentences.
      const stop = end < clauses.length ? '.\n' : '';
      if (!clauses[at - 1].endsSentence) kept.push(`${kept.pop()}`.trimEnd().replace(/ ?[,;—–-]$/, '') + stop);
      at = end;
    } else {
      hasSpoken ||= clauses[at].words.length > 0;
      kept.push(clauses[at++].text);
    }
  }
  return kept.length < clauses.length ? kept.join('').trimEnd() : text;
}
