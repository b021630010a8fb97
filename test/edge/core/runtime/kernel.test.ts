// The kernel against ONNX Runtime's float graph, on small transformers with random weights.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadGraphs } from '../../../../edge/core/artifacts/model.ts';
import { seededRandom } from '../../../../edge/core/random.ts';
import { sequenceRunner } from '../../../../edge/core/runtime/batches.ts';
import { nodeHost } from '../../../../edge/node/host.ts';
import { readerOf } from '../../../../training/export/draft.ts';
import { describeFiles } from '../../../../training/export/folder.ts';
import { encoderPlan, exportGraphs, knowingGraphs, verifierGraphs } from '../../../../training/export/graphs.ts';
import { layOut } from '../../../../training/export/onnx-writer.ts';
import { quantize } from '../../../../training/export/quantize.ts';
import { initialHead } from '../../../../training/models/knowing.ts';
import { randomTransformer } from '../../../../training/models/random-transformer.ts';

const WORDS = 50;
const random = seededRandom(1);
const host = await nodeHost({ runtime: 'wasm' });

const weight = (shape: number[], spread = 1 / Math.sqrt(shape[0])) => ({
  shape,
  data: Float32Array.from({ length: shape.reduce((a, b) => a * b) }, () => spread * (2 * random() - 1)),
});

function withDense(weights, layers: Record<string, number[]>) {
  for (const [name, shape] of Object.entries(layers)) {
    weights.set(`${name}.kernel`, weight(shape, 3 / Math.sqrt(shape[0]))).set(`${name}.bias`, weight([shape[1]], 0.1));
  }
  return weights;
}

/** Its first layer has one head of two left, and a narrower feed-forward part. */
function pruned() {
  const { config, weights } = randomTransformer({ family: 'bert', words: WORDS, width: 64 }, random);
  const layers = { qkv: [64, 96], attended: [32, 64], expand: [64, 48], contract: [48, 64] };
  withDense(weights, Object.fromEntries(Object.entries(layers).map(([name, shape]) => [`layer.0.${name}`, shape])));
  return { config: { ...config, keptHeads: [1, 2] }, weights };
}

function encoder(family: 'bert' | 'albert', extras = [], width = 32) {
  const { config, weights } = randomTransformer({ family, words: WORDS, width }, seededRandom(2));
  return exportGraphs({ encoder: encoderPlan(config, weights, extras) });
}

function withPositions() {
  const { config, weights } = pruned();
  weights.set('types', weight([8, 64], 1));
  return exportGraphs({ encoder: encoderPlan(config, weights, ['type_ids', 'position_ids']) });
}

function deberta() {
  const { config, weights } = pruned();
  for (const table of ['positions', 'types']) weights.delete(table);
  for (const [layer, width] of [32, 64].entries()) {
    for (const table of ['keys', 'queries']) weights.set(`layer.${layer}.position_${table}`, weight([171, width], 2));
  }
  withDense(weights, { 'head.pooler': [64, 64], 'head.classifier': [64, 7] });
  const buckets = Array.from({ length: 511 }, (_, at) => Math.floor(at / 3));
  return verifierGraphs({ ...config, family: 'deberta', buckets }, weights);
}

async function load({ graphs, files }, changes = {}, reads: string[] = []) {
  const manifest = { id: 'tiny', graphs, ...describeFiles(files) };
  const folder = readerOf([{ manifest, files }], host.read);
  const read = (path: string) => reads.push(path) && folder(path);
  return (await loadGraphs({ ...host, read, ...changes }, manifest, Object.keys(graphs).slice(-1)))[0];
}

const noOnnx = { open: () => Promise.reject(new Error('ONNX Runtime was asked.')) };

const sequenceOf = (length: number, limits: Record<string, number>) =>
  Object.fromEntries(
    Object.entries(limits).map(([name, limit]) => [name, Array.from({ length }, () => Math.floor(random() * limit))]),
  );

function expectClose(got, wanted, gap: number) {
  for (const [name, { data, dims }] of Object.entries(wanted)) {
    expect(got[name].dims).toEqual(dims);
    const errors = data.map((value, at) => Math.abs(value - got[name].data[at]));
    expect(errors.reduce((a, b) => Math.max(a, b))).toBeLessThan(gap);
  }
}

describe.each([
  ['BERT', () => encoder('bert'), { ids: WORDS }],
  ['ALBERT with types', () => encoder('albert', ['type_ids']), { ids: WORDS, type_ids: 2 }],
  ['a pruned BERT with positions and eight types', withPositions, { ids: WORDS, type_ids: 8, position_ids: 256 }],
  ['a pruned DeBERTa classifier', deberta, { ids: WORDS }],
])('%s', async (_, exported, limits) => {
  const folder = exported();
  const kernel = sequenceRunner(await load(folder, noOnnx));
  const reference = sequenceRunner(await load(folder, { precision: 'float' }));

  test('gives the outputs of the float graph', async () => {
    const sequences = [2, 3, 3, 3, 15, 16, 17, 64, 65, 131, 255, 256].map((length) => sequenceOf(length, limits));
    const [got, wanted] = [await kernel(sequences), await reference(sequences)];
    for (const [index, outputs] of wanted.entries()) expectClose(got[index], outputs, 0.002);
  });

  test('gives a sequence the same bits whatever runs beside it or before it', async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(fc.integer({ min: 2, max: 40 }), { minLength: 2, maxLength: 8 }), async (lengths) => {
        const sequences = [...lengths, lengths[0]].map((length) => sequenceOf(length, limits));
        const together = await kernel(sequences);
        for (const [index, sequence] of sequences.entries()) {
          const [alone] = await kernel([sequence]);
          for (const name in alone) expect(alone[name].data.join()).toBe(together[index][name].data.join());
        }
      }),
      { seed: 1, numRuns: 8 },
    );
  });
});

test.each([
  ['aligned', 'gate', 5, 5],
  ['aligned', 'average', 0, 5],
  ['aligned', 'text', 0, 0],
  ['joint', 'gate', 2, 5],
])(
  "the %s head mixing by %s gives its graph's outputs, with %d of %d outlines",
  async (kind, mixing, found, outlines) => {
    const { config: backbone, weights } = randomTransformer({ family: 'bert', words: WORDS, width: 32 }, random);
    const config = { backbone, encoder: kind, mixing, outlines, dimensions: 12 };
    for (const [name, { shape }] of initialHead(config, random)) weights.set(name, weight(shape, 0.1));
    const folder = knowingGraphs(config, weights);
    const [kernel, reference] = [await load(folder, noOnnx), await load(folder, { precision: 'float' })];
    const noise = (...dims: number[]) => ({ data: weight(dims, 1).data, dims });
    for (const [a, b] of [
      [2, 2],
      [3, 17],
      [254, 2],
      [128, 128],
      [16, 5],
    ]) {
      const inputs = {
        ...(kind === 'joint'
          ? { states: noise(1, a + b, 32) }
          : { states_a: noise(1, a, 32), states_b: noise(1, b, 32) }),
        ...(outlines > 0 && {
          outlines: noise(1, 5, 12),
          relevance: {
            data: Float32Array.from({ length: 5 }, (_, rank) => (rank < found ? random() : 0)),
            dims: [1, 5],
          },
        }),
      };
      // With no outline every score sinks by 10,000, which leaves the attention three digits.
      expectClose(await kernel.run(inputs), await reference.run(inputs), found ? 1e-5 : 1e-3);
    }
  },
);

test('an id outside the table, too many tokens and a released network are errors', async () => {
  const graph = await load(encoder('bert'), noOnnx);
  const run = (ids: number[]) => sequenceRunner(graph)([{ ids }]);
  await expect(run([1, WORDS])).rejects.toThrow('no row 50');
  await expect(run([1, -1])).rejects.toThrow('no row -1');
  await expect(run(Array(257).fill(1))).rejects.toThrow('at most 256 tokens');
  await graph.release();
  await expect(run([1, 2])).rejects.toThrow('released');
});

test('a size that is no multiple of 16 leaves the graph to ONNX Runtime', () => {
  expect(encoder('bert', [], 24).graphs.encoder.network).toBeUndefined();
});

test('two networks with the same word table read it once', async () => {
  const { config, weights } = randomTransformer({ family: 'bert', words: WORDS, width: 32 }, random);
  const stored = quantize(weights);
  // A table of over 8 MiB gets a file of its own.
  const words = 2 ** 18 + 1;
  stored.set('words', { shape: [words, 32], data: new Uint8Array(words * 32).fill(9).fill(200, -16) });
  stored.set('words.scale', { shape: [words, 1], data: new Float32Array(words).fill(0.01) });
  const folder = exportGraphs({ encoder: encoderPlan(config, weights, []) }, (name) => layOut(name, stored));
  const reads: string[] = [];
  const graphs = [await load(folder, noOnnx, reads), await load(folder, noOnnx, reads)];
  expect(reads.filter((path) => path.endsWith('.bin')).map((path) => path.at(-5))).toEqual(['0', '1', '1']);
  const [first, second] = await Promise.all(graphs.map((graph) => sequenceRunner(graph)([{ ids: [7, words - 1] }])));
  expect(second).toEqual(first);
});
