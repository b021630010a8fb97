import type { Mention } from './mentions.ts';

/** One literal as each of the two texts mentions it. */
export type Partners = [Mention, Mention];

export function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    groups.set(keyOf(item), group);
    group.push(item);
  }
  return groups;
}

/** Finds each literal its partner in the other text. There is no result when one has none, or they disagree. */
export function pairUp(a: Mention[], b: Mention[]): Partners[] | undefined {
  // A long text beside a short one is settled by counting, before any sorting.
  const surplus = (own: Mention[], other: Mention[]): boolean =>
    own.filter((one) => !one.doubtful).length > other.length;
  if (surplus(a, b) || surplus(b, a)) return undefined;
  const [inA, inB] = [a, b].map((mentions) => groupBy(mentions.toSorted(surestFirst), ({ key }) => key));
  const pairs = [...inA].flatMap(([key, mentions]) => {
    const others = inB.get(key) ?? [];
    return mentions.slice(0, others.length).map((mention, index): Partners => [mention, others[index]]);
  });
  const meant = pairs.filter(isMeant);
  const paired = new Set(meant.flat());
  const [restA, restB] = [a, b].map((all) => new Set(all.filter((one) => !paired.has(one)).map((one) => one.doubtful)));
  if (restA.has(undefined) || restB.has(undefined)) return undefined;
  if ([...restA].some((sort) => sort !== 'idiom' && restB.has(sort))) return undefined;
  return meant.every(([x, y]) => accepts(x, y) && accepts(y, x)) ? meant : undefined;
}

/** Sorting by form too lets "2 kg for 2 days" meet "for 2 days, 2 kg". */
function surestFirst(x: Mention, y: Mention): number {
  const [first, second] = [x, y].map(
    (one) => `${one.doubtful ? 1 : 0} ${one.prefix ?? ''} ${one.unit ?? ''} ${one.suffix ?? ''}`,
  );
  return first < second ? -1 : first > second ? 1 : 0;
}

/** "One" is a number, not a pronoun, when both texts have it in a phrase like "from one". */
function isMeant([x, y]: Partners): boolean {
  if (!x.doubtful || !y.doubtful) return true;
  if (x.doubtful !== y.doubtful) return false;
  return x.doubtful !== 'idiom' || [x, y].every(({ relation, after }) => relation && !after);
}

/** Whether `y` has all that is attached to the number in `x`. */
function accepts(x: Mention, y: Mention): boolean {
  const label = y.prefix ?? (y.before === 'version' && x.prefix === 'v' ? 'v' : y.before);
  return (
    (!x.unit || (y.unit ? x.unit.split(' ').some((sense) => y.unit?.split(' ').includes(sense)) : !x.needsUnit)) &&
    (!x.per || !y.per || x.per === y.per) &&
    (!x.prefix || x.prefix === label) &&
    (!x.suffix || x.suffix === y.suffix || (!y.suffix && x.suffix.toLowerCase() === y.after)) &&
    (!x.ordinal || y.ordinal || namesPosition(y, x))
  );
}

/** "Floor 5" is "the 5th floor", but "2 items" is not "the 2nd item". */
function namesPosition(cardinal: Mention, ordinal: Mention): boolean {
  return cardinal.before !== undefined && cardinal.before === (ordinal.after ?? ordinal.before) && !cardinal.unit;
}
