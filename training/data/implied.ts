// Where A means B and B means C, A means C, and what differs from one differs from all three.
import type { Random } from '../../edge/core/random.ts';
import { componentsOf } from './components.ts';
import { pick } from './generated/scene.ts';

/**
 * Gives a function that draws the pairs again, with `share` of their texts replaced by another of the same meaning. The
 * labels keep their balance. Texts whose labels contradict each other imply nothing.
 */
export function impliedPairs<Text, Pair extends { a: Text; b: Text; example: { label: 0 | 1 } }>(
  pairs: readonly Pair[],
  keyOf: (text: Text) => string,
  share: number,
): (random: Random) => Pair[] {
  const same = pairs.filter(({ example }) => example.label === 1);
  const components = componentsOf(same.map(({ a, b }) => [keyOf(a), keyOf(b)]));
  const componentOf = new Map(same.flatMap(({ a, b }, at) => [a, b].map((text) => [text, components[at]])));
  const members = Map.groupBy(componentOf.keys(), (text) => componentOf.get(text));
  for (const { a, b, example } of pairs) {
    if (example.label === 0 && componentOf.get(a) === componentOf.get(b)) members.delete(componentOf.get(a));
  }
  return (random) => {
    const redrawn = (text: Text): Text =>
      random() < share ? pick(members.get(componentOf.get(text)) ?? [text], random) : text;
    return pairs.map((pair) => {
      const [a, b] = [redrawn(pair.a), redrawn(pair.b)];
      return a === b ? pair : { ...pair, a, b };
    });
  };
}
