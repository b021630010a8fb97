const BRACKETS: Record<string, string> = { LRB: '(', RRB: ')', LSB: '[', RSB: ']', LCB: '{', RCB: '}' };

/** Undoes Penn Treebank tokenisation: ``Why ca n't I -LRB- yet -RRB- ?`` becomes `Why can't I (yet)?`. */
export function undoTokenising(text: string): string {
  return (
    text
      .replace(/-([LR][RSC]B)-/g, (_, name: string) => BRACKETS[name])
      // A question that held quotes was CSV-quoted before it was tokenised, so its quotes are wrapped and doubled.
      .replace(/^`` (.*(?:``|'') (?:``|'').*) ''$/, (_, inner: string) => inner.replace(/(``|'') (``|'')/g, '"'))
      .replace(/``|''/g, '"')
      .replace(/" ?([^"]*?) ?"/g, '"$1"')
      .replace(/(\w) [`'] (s|t|m|d|re|ve|ll)\b/g, "$1'$2")
      .replace(/ (n't|'(?:s|m|d|re|ve|ll))\b/gi, '$1')
      .replace(/(^| )` ([^`']*) '(?= |$)/g, "$1'$2'")
      .replace(/s '(?= |$)/g, "s'")
      .replace(/(\d) -- (?=\d)/g, '$1–')
      .replace(/ -- /g, ' – ')
      .replace(/([([{]|[$£€#](?= \d)) /g, '$1')
      .replace(/ ([,;:?!%)\]}]|\.(?!\w))/g, '$1')
  );
}
