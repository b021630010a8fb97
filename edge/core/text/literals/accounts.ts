// To a model "jsmyth" is a misspelt "jsmith". An account's name is known by the words around it, or by its shape.
import { EVERYDAY, wordSet } from '../words.ts';

/** Whether a model's vocabulary holds a word whole. */
export type IsWord = (word: string) => boolean;

const WORD = /[\p{L}\p{N}]+(?:[_.-][\p{L}\p{N}]+)*(?:['’]\p{L}+)?/gu;

const ACCOUNT = '(?:account|user|login|profile|mailbox|handle|member)';
/** What follows one of these is a name, even if it is also a word. */
const NAMES_NEXT = new RegExp(
  String.raw`\b(?:(?:user ?name|user ?id|screen ?name|handle is|login name|account name|${ACCOUNT} (?:named|called))(?: is| to)?:?|${ACCOUNT}(?: ?[:=]| of| belonging to)|(?:log|logged|logging|sign|signed|signing) ?(?:in|on) as) ?["'“‘]?$`,
);
const NAMES_PREVIOUS = new RegExp(`^['’]s (?:${ACCOUNT}|password|access|inbox|email|permissions)`);
/** What follows one of these is a name if it is no word. */
const MAY_NAME_NEXT = new RegExp(
  String.raw`\b(?:${ACCOUNT}(?: is)?|(?:${ACCOUNT}|password|access|rights|permissions|mfa|2fa) (?:for|to|of|from)|unlock|unblock|ban|suspend|impersonate) ["'“‘]?$`,
);
/** With no article before it, "user" is a label: "Remove user alice". */
const LABELS_NEXT = /(?<!\b(?:an?|the|this|that|my|our|your|each|every|one|new|per) )\buser ["'“‘]?$/;
const ABOUT_ACCOUNTS = new RegExp(
  String.raw`\b(?:${ACCOUNT}s?|username|password|access|admin|(?:un)?lock(?:ed)?|(?:log|sign) ?in)\b`,
);
const SECRET_NEXT = /\b(?:password|passcode|passphrase|pwd|secret|token|api key)(?: is| was| to|:| ?=)? ?["'“‘]?$/;

/** What else follows "user" and "account". */
const NO_NAME = wordSet(`account guide manual name id data list group role profile interface experience input agent
  access base count error type story report log record page level rate feedback research support admin info setup
  someone anyone everyone myself itself one unable taken used case field box`);
const INFLECTED = /(?:ed|ing|ly|tions?|ments?|ances?|ences?|ity|able|ive|ers?|[^aeius]s|[cgstz]es)$/;
/** How English words start. "jsmith" and "mpatel" do not. */
const ONSET = /^(?:[^a-z]|[aeiouy]|.[aeiouy]|[bcfgps]l|[bcdfgptw]r|[cgprstw]h|s[ckmnpqtw]|[dt]w|[gkp]n|ps|mc)/;

interface Word {
  written: string;
  word: string;
  before: string;
  after: string;
}

function wordsOf(text: string): Word[] {
  return Array.from(text.matchAll(WORD), ({ 0: found, index }) => {
    const written = found.replace(/['’]s$/i, '');
    const end = index + written.length;
    const [before, after] = [text.slice(Math.max(0, index - 32), index), text.slice(end, end + 16)];
    return { written, word: written.toLowerCase(), before: before.toLowerCase(), after: after.toLowerCase() };
  });
}

/** One letter added, dropped or changed, or two neighbours swapped. */
function oneSlipApart(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const sameFrom = (inA: number, inB: number): boolean => a.slice(at + inA) === b.slice(at + inB);
  return (
    sameFrom(1, 1) || sameFrom(1, 0) || sameFrom(0, 1) || (a[at] === b[at + 1] && a[at + 1] === b[at] && sameFrom(2, 2))
  );
}

/** Comparing words pair by pair is quadratic, and texts with more words of their own than this are no near-copies. */
const MAX_OWN_WORDS = 64;

/** Whether two texts name different accounts, or give one password in two cases. */
export function accountsDiffer(a: string, b: string, inVocabulary: IsWord): boolean {
  const [wordsA, wordsB] = [wordsOf(a), wordsOf(b)];
  if (secretsDiffer(wordsA, wordsB)) return true;
  const isWord = (word: string): boolean =>
    EVERYDAY.has(word) ||
    NO_NAME.has(word) ||
    inVocabulary(word) ||
    (word.includes('-') && word.split('-').every((part) => part.length > 1 && inVocabulary(part)));
  const [ownA, ownB] = [ownWords(wordsA, wordsB), ownWords(wordsB, wordsA)];

  /** An initial and a surname. */
  const hasShape = (word: string): boolean =>
    word.length >= 4 &&
    /^[a-z]-?[a-z]*[aeiouy][a-z]*$/.test(word) &&
    !isWord(word) &&
    !EVERYDAY.has(word.slice(1)) &&
    (!ONSET.test(word) || (word.length >= 6 && !INFLECTED.test(word) && inVocabulary(word.slice(1))));
  const isNamed = ({ word, before, after }: Word): boolean =>
    !EVERYDAY.has(word) &&
    !NO_NAME.has(word) &&
    (((NAMES_NEXT.test(before) || LABELS_NEXT.test(before)) && !(INFLECTED.test(word) && isWord(word))) ||
      (NAMES_PREVIOUS.test(after) && !/\b(?:an?|the|my|our|this) $/.test(before)));
  function isName(one: Word, others: Word[]): boolean {
    if (isNamed(one)) return true;
    const isTypo = others.some(
      ({ word }) => oneSlipApart(one.word, word) && word !== one.word.slice(1) && isWord(word),
    );
    return (
      !isTypo &&
      (hasShape(one.word) || (MAY_NAME_NEXT.test(one.before) && !isWord(one.word) && !INFLECTED.test(one.word)))
    );
  }

  const [namesA, namesB] = [ownA.filter((one) => isName(one, ownB)), ownB.filter((one) => isName(one, ownA))];
  if (namesA.length > 0 && namesB.length > 0) return true;
  const names = new Set([...namesA, ...namesB]);
  const aboutAccounts = ABOUT_ACCOUNTS.test(a.toLowerCase()) && ABOUT_ACCOUNTS.test(b.toLowerCase());
  const isStrange = ({ word }: Word): boolean => !isWord(word) && !INFLECTED.test(word) && word.length <= 9;
  return ownA.some((x) =>
    ownB.some(
      (y) =>
        oneSlipApart(x.word, y.word) &&
        (names.has(x) || names.has(y) || (aboutAccounts && isStrange(x) && isStrange(y))),
    ),
  );
}

/** Words with digits are literals, which have their own test. */
function ownWords(own: Word[], other: Word[]): Word[] {
  const shared = new Set(other.map(({ word }) => word.replace('-', '')));
  return own
    .filter(({ word }) => !shared.has(word.replace('-', '')) && /^\p{sc=Latin}[\p{sc=Latin}-]{1,31}$/u.test(word))
    .slice(0, MAX_OWN_WORDS);
}

function secretsDiffer(a: Word[], b: Word[]): boolean {
  const [secretsA, secretsB] = [a, b].map((words) =>
    words.filter(
      ({ word, before }) =>
        /[:="'“‘] ?$|(?:is|was|to) $/.test(before) &&
        SECRET_NEXT.test(before) &&
        !EVERYDAY.has(word) &&
        !/(?:ed|ing)$/.test(word),
    ),
  );
  const spellings = new Map(secretsA.map(({ word, written }) => [word, written]));
  return secretsB.some(({ word, written }) => (spellings.get(word) ?? written) !== written);
}
