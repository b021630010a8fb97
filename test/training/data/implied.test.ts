import { expect, test } from 'vitest';
import { seededRandom } from '../../../edge/core/random.ts';
import { impliedPairs } from '../../../training/data/implied.ts';

const pairs = (label, ...names) => names.map(([a, b]) => ({ a, b, example: { label } }));

test('pairs are drawn from what the labels imply, and not from labels that contradict each other', () => {
  const draw = impliedPairs([...pairs(1, 'ab', 'bc', 'de', 'xy', 'yz'), ...pairs(0, 'ad', 'xz')], String, 1);
  const drawn = Array.from({ length: 200 }, (_, seed) => draw(seededRandom(seed))).flat();
  const labelled = (label) => [
    ...new Set(drawn.filter(({ example }) => example.label === label).map(({ a, b }) => [a, b].sort().join(''))),
  ];
  expect(labelled(1).sort()).toEqual(['ab', 'ac', 'bc', 'de', 'xy', 'yz']);
  expect(labelled(0).sort()).toEqual(['ad', 'ae', 'bd', 'be', 'cd', 'ce', 'xz']);
});
