import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { asInt8Again } from '../../../training/export/graphs.ts';
import { graphWriter, layOut, readExternal } from '../../../training/export/onnx-writer.ts';
import { dequantize, quantize } from '../../../training/export/quantize.ts';
import { readSafetensors, writeSafetensors } from '../../../training/models/safetensors.ts';
import { scratchFolder } from '../../scratch.ts';
import { largestDifference } from '../numbers.ts';

const seeded = { seed: 1, numRuns: 40 };
const path = join(scratchFolder(), 'weights.safetensors');
const matrix = fc.tuple(fc.integer({ min: 1, max: 6 }), fc.integer({ min: 1, max: 6 })).chain((shape) => {
  const length = shape[0] * shape[1];
  return fc.record({
    shape: fc.constant(shape),
    data: fc.float32Array({ minLength: length, maxLength: length, min: -8, max: 8, noNaN: true }),
  });
});
const weightSets = fc.tuple(matrix, matrix, matrix).map(
  ([a, b, c]) =>
    new Map([
      ['words', a],
      ['layer.0.qkv.kernel', b],
      ['head.M', c],
    ]),
);

test('safetensors come back as they were written, and a cut file is refused', async () => {
  const property = fc.asyncProperty(
    weightSets,
    fc.string({ unit: 'grapheme' }),
    fc.nat(),
    async (weights, note, cut) => {
      await writeSafetensors(path, { weights, metadata: { note } });
      expect(await readSafetensors(path)).toEqual({ weights, metadata: { note } });
      const bytes = readFileSync(path);
      writeFileSync(path, bytes.subarray(0, cut % bytes.length));
      await expect(readSafetensors(path)).rejects.toThrow(/not a whole safetensors file/);
    },
  );
  await fc.assert(property, seeded);
});

test("an older folder's signed kernels are read around zero", () => {
  const external = layOut(
    'model',
    new Map([
      ['layer.kernel', { data: Int8Array.of(-127, 4, 0, 127), shape: [2, 2] }],
      ['layer.kernel.scale', { data: Float32Array.of(1, 0.5), shape: [2] }],
    ]),
  );
  const g = graphWriter(external);
  for (const name of external.tensors.keys()) g.weight(name);
  const back = dequantize(readExternal(g.finish({}, {}, {}), external.files));
  expect([...back.get('layer.kernel').data]).toEqual([-127, 2, 0, 63.5]);
});

test('weights come back from an export within half a step, and heads exactly', async () => {
  const property = fc.property(weightSets, (weights) => {
    const external = layOut('model', quantize(weights));
    const g = graphWriter(external);
    for (const name of external.tensors.keys()) g.weight(name);
    const back = dequantize(readExternal(g.finish({}, {}, {}), external.files));
    expect([...back.keys()]).toEqual([...weights.keys()]);
    for (const [name, { data, shape }] of weights) {
      expect(back.get(name).shape).toEqual(shape);
      expect(largestDifference(back.get(name).data, data)).toBeLessThanOrEqual(name === 'head.M' ? 0 : 8 / 253);
    }
  });
  await fc.assert(property, seeded);
});

test('a change of less than half a level survives a second export, and an unchanged weight keeps its level', () => {
  const shape = [4000, 1];
  const levels = Float32Array.from({ length: shape[0] }, (_, at) => (at === 0 ? 127 : at % 100));
  const again = (change) => {
    const data = levels.map((level, at) => (at === 0 ? level : level + change));
    const external = asInt8Again('model', new Map([['layer.kernel', { data, shape }]]));
    const g = graphWriter(external);
    for (const name of external.tensors.keys()) g.weight(name);
    const stored = readExternal(g.finish({}, {}, {}), external.files);
    return dequantize(stored).get('layer.kernel').data;
  };
  expect(again(0)).toEqual(levels);
  expect(again(0.2).reduce((sum, value, at) => sum + value - levels[at], 0) / shape[0]).toBeCloseTo(0.2, 1);
});
