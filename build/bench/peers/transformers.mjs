// The contender transformers.js, on int8 graphs and one thread.
import { serve } from './serve.mjs';

const BATCH = 32;
const { runtime, method, sorted, models, encoder, entailment } = JSON.parse(process.argv[2]);

// In Node the library offers only the native runtime, unless it is handed another. This is the one that we run on.
if (runtime === 'wasm') {
  const ort = await import('../../../node_modules/onnxruntime-web/dist/ort.node.min.mjs');
  ort.env.wasm.numThreads = 1;
  globalThis[Symbol.for('onnxruntime')] = ort;
}
const { AutoModel, AutoModelForSequenceClassification, AutoTokenizer, dot, env, pipeline, softmax } = await import(
  '@huggingface/transformers'
);
Object.assign(env, { allowRemoteModels: false, localModelPath: models, useWasmCache: false });
// It would fetch that runtime's files from the web.
if (runtime === 'wasm') env.backends.onnx.wasm.wasmPaths = undefined;
const options = {
  dtype: 'q8',
  ...(runtime === 'wasm' ? { device: 'auto' } : { session_options: { intraOpNumThreads: 1 } }),
};

/** The library pads a batch to its longest, and leaves any sorting by length to its user. */
async function inBatches(items, run) {
  const order = [...items.keys()];
  if (sorted) order.sort((a, b) => String(items[a]).length - String(items[b]).length);
  const results = [];
  for (let first = 0; first < order.length; first += BATCH) {
    const places = order.slice(first, first + BATCH);
    const outputs = await run(places.map((place) => items[place]));
    for (const [at, place] of places.entries()) results[place] = outputs[at];
  }
  return results;
}

async function pairReader(kind, name, read) {
  const [tokenizer, model] = [await AutoTokenizer.from_pretrained(name), await kind.from_pretrained(name, options)];
  return (pairs) =>
    inBatches(pairs, async (some) => {
      const [texts, text_pair] = [some.map(([a]) => a), some.map(([, b]) => b)];
      return read(await model(tokenizer(texts, { text_pair, padding: true, truncation: true })));
    });
}

/** It has no trained head, so it gives no scores. */
async function pairEncoder() {
  const encode = await pairReader(AutoModel, encoder, () => []);
  return {
    score: async ({ pairs }) => void (await encode(pairs)),
    rank: async ({ query, documents }) => void (await encode(documents.map((document) => [query, document]))),
  };
}

async function cosine() {
  const extract = await pipeline('feature-extraction', encoder, options);
  const embed = (texts) =>
    inBatches(texts, async (some) => (await extract(some, { pooling: 'mean', normalize: true })).tolist());
  let known;
  return {
    async score({ pairs }) {
      const vectors = await embed(pairs.flat());
      return pairs.map((_, index) => dot(vectors[2 * index], vectors[2 * index + 1]));
    },
    async rank({ query, documents }) {
      known ??= await embed(documents);
      const [vector] = await embed([query]);
      return known.map((other) => dot(vector, other));
    },
  };
}

/** Cosine, vetoed by a contradiction in either direction. */
async function cosineAndEntailment() {
  const { score } = await cosine();
  const contradictions = await pairReader(AutoModelForSequenceClassification, entailment, ({ logits }) =>
    logits.tolist().map((row) => softmax(row)[0]),
  );
  return {
    async score({ pairs }) {
      const vetoes = await contradictions(pairs.flatMap((pair) => [pair, pair.toReversed()]));
      const cosines = await score({ pairs });
      return cosines.map((value, index) => value * (1 - Math.max(vetoes[2 * index], vetoes[2 * index + 1])));
    },
  };
}

await serve(await { cosine, pairEncoder, cosineAndEntailment }[method]());
