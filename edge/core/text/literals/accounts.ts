// To a model "jsmyth" is a misspelt "jsmith". An account's name is known by the words around it, or by its shape.
import type { Memo } from '../../work.ts';
import { EVERYDAY, oneSlipApart, wordSet } from '../words.ts';

/** Whether a model's vocabulary holds a word whole. */
export type IsWord = (word: string) => boolean;

const WORD = /[\p{L}\p{N}]+(?:[_.-][\p{L}\p{N}]+)*(?:['’]\p{L}+)?/gu;

const ACCOUNT = '(?:account|user|login|profile|mailbox|handle|member)';
/** What follows one of these is a name, even if it is also a word. */
const NAMES_NEXT = new RegExp(
  String.raw`\b(?:(?:user ?name|user ?id|screen ?name|handle is|login name|account name|${ACCOUNT} (?:named|called))(?: is| to)?:?|${ACCOUNT}(?: ?[:=]|(?<!(?:on|take|into) account) of| belonging to)|(?:log|logged|logging|sign|signed|signing) ?(?:in|on) as) ?["'“‘]?$`,
);
const NAMES_PREVIOUS = new RegExp(`^['’]s (?:${ACCOUNT}|password|access|inbox|email|permissions)`);
/** What follows one of these is a name if it is no word. */
const MAY_NAME_NEXT = new RegExp(
  String.raw`\b(?:${ACCOUNT}(?: is)?|(?:${ACCOUNT}|password|access|rights|permissions|mfa|2fa) (?:for|to|of|from)|unlock|unblock|ban|suspend|impersonate) ["'“‘]?$`,
);
/** With no article before it, "user" is a label: "Remove user alice". */
const LABELS_NEXT = /(?<!\b(?:an?|the|this|that|my|our|your|each|every|one|new|per) )\buser ["'“‘]?$/;
const ABOUT_ACCOUNTS = new RegExp(
  String.raw`\b(?:${ACCOUNT}s?|username|password|access|admin|group|permissions|role|owner|assign|invite|(?:un)?lock(?:ed)?|(?:log|sign) ?in)\b`,
);
const SECRET_NEXT =
  /\b(?:password|passcode|passphrase|pwd|secret|token|api key)(?:(?: is| was| to|:| ?=) ?["'“‘]?| ["'“‘])$/;

/** What else follows "user" and "account". */
const NO_NAME = wordSet(`account guide manual name id data list group role profile interface experience input agent
  access base count error type story report log record page level rate feedback research support info setup
  someone anyone everyone myself itself one unable taken used case field box`);
const PARTICIPLE = /(?:ed|ing)$/;
const INFLECTED = /(?:ed|ing|ly|tions?|ments?|ances?|ences?|ity|able|ive|ers?|[^aeius]s|[cgstz]es)$/;
/** How English words start. "jsmith" and "mpatel" do not. */
const ONSET = /^(?:[^a-z]|[aeiouy]|.[aeiouy]|[bcfgps]l|[bcdfgptw]r|[cgprstw]h|s[ckmnpqtw]|[dt]w|[gkp]n|ps|mc)/;

/** Stands in for a vocabulary in other languages, whose words also start as "zwei", "llave" and "sbaglio" do. */
export const canBeSaid: IsWord = (word) => ONSET.test(word) || /^(?:.[^a-z]|zw|pf|k[lr]|ll|vr|s)/.test(word);

interface Word {
  /** In lower case. */
  word: string;
  before: string;
  after: string;
}

interface Candidates {
  text: string;
  /** Where each word first stands, by its lower case without a hyphen. */
  places: Map<string, { word: string; at: number }>;
  /** How each password is written, by its lower case. */
  secrets: Map<string, string>;
  aboutAccounts: boolean;
}

const textBefore = (text: string, at: number): string => text.slice(Math.max(0, at - 32), at).toLowerCase();

function candidatesIn(text: string): Candidates {
  const places: Candidates['places'] = new Map();
  const secrets = new Map<string, string>();
  for (const { 0: found, index: at } of text.matchAll(WORD)) {
    const written = found.replace(/['’]s$/i, '');
    const word = written.toLowerCase();
    if (!places.has(word.replace('-', ''))) places.set(word.replace('-', ''), { word, at });
    if (!EVERYDAY.has(word) && !PARTICIPLE.test(word) && SECRET_NEXT.test(textBefore(text, at)))
      secrets.set(word, written);
  }
  return { text, places, secrets, aboutAccounts: ABOUT_ACCOUNTS.test(text.toLowerCase()) };
}

/** Comparing words pair by pair is quadratic, and texts with more words of their own than this are no near-copies. */
const MAX_OWN_WORDS = 64;

/** The words that only one text has. Those with digits are literals, which have their own test. */
function ownWords({ text, places }: Candidates, other: Candidates): Word[] {
  const own: Word[] = [];
  for (const [key, { word, at }] of places) {
    if (own.length === MAX_OWN_WORDS) break;
    if (other.places.has(key) || !/^\p{sc=Latin}[\p{sc=Latin}-]{1,31}$/u.test(word)) continue;
    const end = at + word.length;
    own.push({ word, before: textBefore(text, at), after: text.slice(end, end + 16).toLowerCase() });
  }
  return own;
}

/** An initial and a surname. */
function hasNameShape(word: string, isWord: IsWord): boolean {
  if (word.length < 4 || !/^[a-z]-?[a-z]*[aeiouy][a-z]*$/.test(word)) return false;
  if (isWord(word) || EVERYDAY.has(word.slice(1))) return false;
  return !ONSET.test(word) || (word.length >= 6 && !INFLECTED.test(word) && isWord(word.slice(1)));
}

/** `others` are the words that only the other text has, among which a typo finds its right spelling. */
function isName({ word, before, after }: Word, others: Word[], isWord: IsWord): boolean {
  if (EVERYDAY.has(word) || NO_NAME.has(word)) return false;
  if (NAMES_NEXT.test(before) && !(PARTICIPLE.test(word) && isWord(word))) return true;
  if (LABELS_NEXT.test(before) && !(INFLECTED.test(word) && isWord(word))) return true;
  if (NAMES_PREVIOUS.test(after) && !/\b(?:an?|the|my|our|this) $/.test(before)) return true;
  const isTypo = others.some(
    (other) => oneSlipApart(word, other.word) && other.word !== word.slice(1) && isWord(other.word),
  );
  return (
    !isTypo && (hasNameShape(word, isWord) || (MAY_NAME_NEXT.test(before) && !isWord(word) && !INFLECTED.test(word)))
  );
}

/** Whether two texts name different accounts, or give one password in two cases. */
export function accountsDiffer(textA: string, textB: string, inVocabulary: IsWord, memo: Memo): boolean {
  const [a, b] = [textA, textB].map((text) => memo('accounts', text, () => candidatesIn(text)));
  if ([...a.secrets].some(([word, written]) => (b.secrets.get(word) ?? written) !== written)) return true;
  const isWord: IsWord = (word) =>
    EVERYDAY.has(word) || NO_NAME.has(word) || word.split('-').every((part) => part.length > 1 && inVocabulary(part));
  const [ownA, ownB] = [ownWords(a, b), ownWords(b, a)];
  const [namesA, namesB] = [
    ownA.filter((one) => isName(one, ownB, isWord)),
    ownB.filter((one) => isName(one, ownA, isWord)),
  ];
  if (namesA.length > 0 && namesB.length > 0) return true;

  // Neither spelling is a word. They are names where the talk is of accounts, or as in "tomh" and "tomk".
  const areTwoNames = (x: string, y: string): boolean =>
    [x, y].every((word) => word.length <= 9 && !isWord(word) && !INFLECTED.test(word)) &&
    ((a.aboutAccounts && b.aboutAccounts) ||
      (x.length > 3 && x.slice(0, -1) === y.slice(0, -1) && isWord(x.slice(0, -1))));
  return ownA.some((x) =>
    ownB.some(
      (y) => oneSlipApart(x.word, y.word) && (namesA.includes(x) || namesB.includes(y) || areTwoNames(x.word, y.word)),
    ),
  );
}
