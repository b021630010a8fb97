import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { inFirstText, markedSequence } from '../../../../edge/core/models/knowing/marks.ts';

const tokenizer = { cls: 0, sep: 1 };

test('tokens that changed places are marked otherwise than those that stayed, and than new ones', () => {
  expect(markedSequence(tokenizer, [5, 6, 7], [7, 6, 5]).type_ids).toEqual([2, 1, 1, 1, 1, 5, 4, 4, 4, 4]);
  expect(markedSequence(tokenizer, [5, 6, 7], [5, 6, 8]).type_ids).toEqual([2, 2, 2, 0, 1, 5, 5, 5, 3, 4]);
});

test('each text counts its positions from 0', () => {
  const ids = fc.array(fc.integer({ min: 2, max: 9 }));
  const holds = (a, b) => {
    const sequence = markedSequence(tokenizer, a, b);
    const first = inFirstText(sequence);
    expect(sequence.ids.filter((_, at) => first[at])).toEqual([0, ...a, 1]);
    expect(sequence.position_ids.filter((_, at) => !first[at])).toEqual([...Array(b.length + 2).keys()]);
  };
  fc.assert(fc.property(ids, ids, holds), { seed: 1 });
});
