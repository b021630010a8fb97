import { wordSet, wordsIn } from '../words.ts';

/** What stands between two marks of punctuation. The clauses of a text join up to that text. */
export class Clause {
  /** With the punctuation and the white space after it. */
  readonly text: string;
  /** In lower case, with single spaces and no punctuation. */
  readonly phrase: string;
  readonly endsLine: boolean;
  readonly endsSentence: boolean;

  constructor(text: string, isLast: boolean) {
    this.text = text;
    this.phrase = wordsIn(text).join(' ');
    this.endsLine = isLast || text.includes('\n');
    this.endsSentence = this.endsLine || /[.!?]$/.test(text.trimEnd());
  }

  /** They are not kept, since those of a long text would take megabytes of an isolate. */
  get words(): string[] {
    return this.phrase === '' ? [] : this.phrase.split(' ');
  }
}

/** People leave out the comma before these, so a clause also ends in front of one. */
const UNMARKED = String.raw` (?=(?:but|(?:many )?thanks|thank you|thx|cheers|(?:kind|best|warm) regards|p\.?s\b)\b)`;
const END = new RegExp(
  String.raw`(?:[,;:.!?]|(?<=\s)(?:--?|[–|•])|(?<=\p{L})-(?= ))\s+|[—,!](?=\p{L})|—\s*|\n\s*|(?<!\b(?:many|with))${UNMARKED}`,
  'giu',
);
const ABBREVIATION = /(?:^|[\s.])(?:mrs?|ms|dr|prof|eng|sr|ext|[a-z])$/i;

export function clausesOf(text: string): Clause[] {
  const clauses: Clause[] = [];
  let start = 0;
  for (const { 0: end, index } of text.matchAll(END)) {
    if (end === '. ' && ABBREVIATION.test(text.slice(Math.max(0, index - 6), index))) continue;
    clauses.push(new Clause(text.slice(start, index + end.length), index + end.length === text.length));
    start = index + end.length;
  }
  return start < text.length ? [...clauses, new Clause(text.slice(start), true)] : clauses;
}

const COURTESY_OPENS = new RegExp(
  `^(?:and |so |again |once again )?(?:${[
    "(?:i |we |i'm |i was |really |just )?(?:hope|hoping|trust) ",
    '(?:many |much |big |a big |with |with many )?(?:thanks|thank you|thankyou|thx|ty|tia|cheers)\\b',
    "(?:i'm |i am |so |very )?(?:sorry|apologies) (?:to|for|in) ",
    "(?:i |we |i'd |i would |any |your )?(?:\\w+ )?(?:would be |will be |is )?(?:really |much |greatly )?(?:appreciated?|grateful)\\b",
    "(?:i |we |i'm |i am )?look(?:ing)? forward ",
    '(?:have|wishing you|enjoy) (?:an?|your|the) (?:\\w+ ){0,4}(?:day|week|weekend|evening|afternoon|one|holidays?)$',
    "(?:how are (?:you|things)|how's (?:it going|everything|your))",
    'happy (?:new year|holidays|monday|tuesday|wednesday|thursday|friday)$',
    "(?:just |i have |i've got |got )?(?:a |one )?(?:quick|small|short) (?:question|one|query)",
    "(?:i have|i've got) a (?:question|query)",
    '(?:talk|speak)(?: to you)? soon$|take care$|excuse me$',
  ].join('|')})`,
);
/** All that a courtesy may speak of. "Thanks for your help" is one, and "Thanks for the refund" is not. */
const COURTEOUS = wordSet(`
  i i'm i'd i've we you you're you've your yours me us my our it this that all everyone everything things everybody team
  guys folks family a an the and so to for in of on with from at into any one is are am be been was will would can could
  have had has having got how how's just really very much many big lot lots ton bunch million again once advance
  greatly kindly hope hoping trust thanks thank thankyou thx ty tia cheers sorry apologies appreciate appreciated
  grateful look looking forward wishing enjoy enjoyed enjoying happy well good great nice lovely wonderful fine ok okay
  safe healthy fantastic pleasant restful relaxing awesome doing going keeping staying treating finds find email mail
  message note day week weekend morning afternoon evening today holiday holidays break summer new year monday tuesday
  wednesday thursday friday rest off start help helping assistance assist support time patience attention consideration
  understanding cooperation advice guidance effort reply replying response answer getting back hearing hear reading
  taking quick prompt fast swift speedy kind soon matter bother bothering trouble disturb delay late long question
  query small short talk speak take care excuse someone bug bugging last far week's day's weekend's`);
const OFFER =
  /^(?:please )?(?:let (?:me|us) know|feel free to \w+(?: \w+)?) if you (?:need|have|require) (?:anything|any|more|further)(?: (?:else|more|further|other|questions|information|info|details|from me)){0,3}$/;

/** Whether a clause is only polite: "Hope you had a good weekend", "Thanks in advance". */
export function isCourtesy({ phrase, words }: Clause): boolean {
  return (
    words.length <= 16 &&
    (OFFER.test(phrase) || (COURTESY_OPENS.test(phrase) && words.every((word) => COURTEOUS.has(word))))
  );
}
