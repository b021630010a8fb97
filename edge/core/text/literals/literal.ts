/** Something in a text that has to be carried over exactly. */
export interface Literal {
  /** Its normal form: "two" and "2" have one key. */
  key: string;
  /** Only literals of one family can take each other's place. */
  family: 'number' | 'date' | 'time' | 'name';
  /**
   * Set on a word that may be no literal at all, such as the pronoun "one". It can match a literal of the other text,
   * but need not. Two that find no match contradict each other when they are of one sort, other than `idiom`.
   */
  doubtful?: 'idiom' | 'ordinal' | 'roman' | 'calendar' | 'name' | 'path' | 'flag';
  /** A measure or a currency, which the other text may leave out but not change. */
  unit?: string;
  needsUnit?: boolean;
  /** The unit of a rate, as in "twice a day". It too may be left out but not changed. */
  per?: string;
  ordinal?: boolean;
  /** The letters that a number is attached to, as in "B12" and "4x". */
  prefix?: string;
  suffix?: string;
}

/** A literal, and the index of the token after it. */
export interface Match {
  literal: Literal;
  end: number;
}

/** A table that is safe to ask about any word, `constructor` included. Entries are `value: word word…`. */
export function lexicon(entries: string): Map<string, string> {
  return new Map(
    entries.split(';').flatMap((entry) => {
      const [value, words] = entry.split(':').map((part) => part.trim());
      return words.split(/\s+/).map((word): [string, string] => [word, value]);
    }),
  );
}
