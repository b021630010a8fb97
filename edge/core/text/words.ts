const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]`;
const spaced = (kinds: string): string => `[[${kinds}]--${UNSPACED}]`;
const WORD = new RegExp(
  String.raw`${spaced('\\p{L}\\p{N}')}${spaced('\\p{L}\\p{M}\\p{N}')}*(?:'${spaced('\\p{L}')}+)?|[\p{L}\p{N}]`,
  'gv',
);

/** In lower case, with straight apostrophes. Each Chinese or Japanese character counts as a word. */
export function wordsIn(text: string): string[] {
  return text.toLowerCase().replaceAll('’', "'").match(WORD) ?? [];
}

/** One letter added, dropped or changed, or two neighbours swapped. */
export function oneSlipApart(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const sameFrom = (inA: number, inB: number): boolean => a.slice(at + inA) === b.slice(at + inB);
  return (
    sameFrom(1, 1) || sameFrom(1, 0) || sameFrom(0, 1) || (a[at] === b[at + 1] && a[at + 1] === b[at] && sameFrom(2, 2))
  );
}

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** Words of grammar, and those that requests and complaints are made of. No name of a person or a firm has one. */
export const EVERYDAY = wordSet(`
  a an the this that these those my our your his her its their i me we us you he him she it they them there here mine
  who what when where why which how whose is are was were am be been being does did has have had can could would should
  must shall cannot not no never none nothing any some all every each both other another same more most less only also
  too very just still again already yet now then today tomorrow yesterday asap soon later and or but if because so as
  than to of in on at by for from with without about into after before until since off up down out over back please pls
  yes ok okay sure i'm i've i'd i'll it's that's what's there's we're you're can't don't doesn't didn't isn't wasn't
  won't haven't hasn't cant dont doesnt didnt isnt wont im ps need needs needed want wants help get got make made go
  went send sent give take use see know think try tried tell show find found let call cancel cancelled canceled change
  changed add remove delete reset update updated fix fixed check open close closed stop start pay paid buy return
  refund refunds order orders invoice invoices ticket payment delivery parcel package password passwords login logon
  logout signin signup username email emails inbox wifi online offline app apps website unsubscribe lock locked unlock
  blocked disabled expired invalid incorrect wrong broken missing lost forgot forgotten stolen late slow stuck empty
  urgent urgently error errors issue problem question request fail fails failed failing work works working crashed
  crashes jammed damaged required done new old good bad`);
