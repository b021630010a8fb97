// The graphs of each kind of model, as the files of its folder.
import type { GraphEntry } from '../../edge/core/artifacts/model.ts';
import { SIDE_FEATURES, SIDES } from '../../edge/core/knowledge/sides.ts';
import { seededRandom } from '../../edge/core/random.ts';
import { textVector } from '../models/aligned.ts';
import { type KnowingConfig, knowingHead } from '../models/knowing.ts';
import { isHead, type Ops, type Weights } from '../models/ops.ts';
import { classify, type TransformerConfig, transformer } from '../models/transformer.ts';
import { LOGITS, pairLogits, readsMarks } from '../models/verifier.ts';
import { jsonFile } from './folder.ts';
import { describeHead, describeTransformer, type Head } from './network.ts';
import { onnxOps, onnxTokens, type Products } from './onnx-ops.ts';
import {
  type ExternalWeights,
  FLOAT,
  type GraphWriter,
  graphWriter,
  INT32,
  layOut,
  type Signature,
} from './onnx-writer.ts';
import { quantize } from './quantize.ts';

export interface Exported {
  graphs: Record<string, GraphEntry>;
  files: Map<string, Uint8Array>;
}

export interface GraphPlan {
  weights: Weights;
  /** How the graph for CPUs multiplies. With `float`, one graph serves every host. */
  products: Products;
  /** For a graph that is this transformer and no more, with outputs that the kernel knows. */
  transformer?: TransformerConfig;
  /** For a graph that is these operations on one pair and no more. */
  head?: Head;
  inputs: Signature;
  outputs: Signature;
  build(o: Ops<string>, g: GraphWriter, external: ExternalWeights): Record<string, string>;
}

/** Puts the weights of the graph `name` into files. */
export type Store = (name: string, weights: Weights) => ExternalWeights;

export const asInt8: Store = (name, weights) => layOut(name, quantize(weights));

/**
 * For weights that were trained on from int8 ones. Most have moved by less than half a level, so rounding to the nearest
 * would undo the training. Rounding by chance keeps it on average. One that has not moved keeps its level.
 */
export const asInt8Again: Store = (name, weights) => {
  const random = seededRandom(1);
  return layOut(
    name,
    quantize(weights, () => 0.001 + 0.998 * random()),
  );
};

/** The work of one token, in tokens of MiniLM-L6. */
export const tokenCost = ({ layers, width }: TransformerConfig): number =>
  Math.max(1, Math.round((layers * width ** 2) / (6 * 384 ** 2)));

const TOKENS: Signature[string] = [INT32, ['batch', 'length']];

export const only = (weights: Weights, isWanted: (name: string) => boolean): Weights =>
  new Map([...weights].filter(([name]) => isWanted(name)));

export function exportGraphs(plans: Record<string, GraphPlan>, store = asInt8): Exported {
  const exported: Exported = { graphs: {}, files: new Map() };
  for (const [name, { weights, products, transformer, head, inputs, outputs, build }] of Object.entries(plans)) {
    const external = store(name, weights);
    for (const [file, bytes] of external.files) exported.files.set(file, bytes);
    const write = (file: string, how: Products): string => {
      const g = graphWriter(external);
      exported.files.set(file, g.finish(inputs, outputs, build(onnxOps(g, external, how), g, external)));
      return file;
    };
    const float = write(`${name}.float.onnx`, 'float');
    const int8 = products === 'float' ? float : write(`${name}.int8.onnx`, products);
    exported.graphs[name] = { int8, float, weights: [...external.files.keys()] };
    const network = transformer
      ? describeTransformer(transformer, Object.keys(outputs), external)
      : head && describeHead(head, inputs, external);
    if (!network) continue;
    exported.graphs[name].network = `${name}.network.json`;
    exported.files.set(`${name}.network.json`, jsonFile(network));
  }
  return exported;
}

/** From token ids to states and their mean. `extras` are the other inputs that it takes. */
export function encoderPlan(
  config: TransformerConfig,
  weights: Weights,
  extras: ('type_ids' | 'position_ids')[],
): GraphPlan {
  const inputs = Object.fromEntries(['ids', ...extras].map((name) => [name, TOKENS]));
  return {
    weights: only(weights, (name) => !isHead(name)),
    products: 'refined',
    transformer: config,
    inputs,
    outputs: { states: [FLOAT, ['batch', 'length', config.width]], vector: [FLOAT, ['batch', 1, config.width]] },
    build(o, g) {
      const states = transformer(o, config, onnxTokens(g, inputs));
      return { states, vector: textVector(o, { states }) };
    },
  };
}

const headPlan = (weights: Weights, inputs: Signature, outputs: Signature, head: Head): GraphPlan => ({
  weights: only(weights, isHead),
  products: 'float',
  inputs,
  outputs,
  head,
  build: head,
});

/** The states of one pair's texts, under these names. */
const statesOf = (texts: string[], { width }: TransformerConfig): Signature =>
  Object.fromEntries(texts.map((name) => [name, [FLOAT, [1, `${name}_length`, width]]]));

/** An encoder graph, and a head graph that scores one pair. */
export function knowingGraphs(config: KnowingConfig, weights: Weights, store?: Store): Exported {
  const { backbone, outlines, dimensions } = config;
  const aligned = config.encoder === 'aligned';
  const texts = aligned ? ['states_a', 'states_b'] : ['states'];
  const scores = ['text_score', 'knowledge_score', 'gate', 'raw_score', ...(aligned ? ['cosine'] : [])];
  const sides = config.sided ? SIDES : [];
  const knowledge = outlines > 0 ? { outlines: 'outlines', relevance: 'relevance', sides } : undefined;
  const inputs: Signature = {
    ...statesOf(texts, backbone),
    ...(knowledge && { outlines: [FLOAT, [1, outlines, dimensions]], relevance: [FLOAT, [1, outlines]] }),
    ...Object.fromEntries(sides.map((name) => [name, [FLOAT, [1, outlines, SIDE_FEATURES]]])),
  };
  const outputs: Signature = {
    ...Object.fromEntries(scores.map((name) => [name, [FLOAT, [1, 1]]])),
    attention: [FLOAT, [1, Math.max(1, outlines)]],
  };
  const read = texts.map((states) => ({ states }));
  const head = headPlan(weights, inputs, outputs, (o) => knowingHead(o, config, read, knowledge));
  return exportGraphs({ encoder: encoderPlan(backbone, weights, aligned ? [] : ['type_ids']), head }, store);
}

/** From a joined pair's ids to seven logits: by one graph, or by an encoder and a head for one that reads marks. */
export function verifierGraphs(config: TransformerConfig, weights: Weights, store?: Store): Exported {
  if (readsMarks(config)) {
    const head = headPlan(
      weights,
      statesOf(['states_a', 'states_b'], config),
      { logits: [FLOAT, [1, LOGITS]] },
      (o) => ({
        logits: pairLogits(o, { states: 'states_a' }, { states: 'states_b' }),
      }),
    );
    return exportGraphs({ encoder: encoderPlan(config, weights, ['position_ids', 'type_ids']), head }, store);
  }
  const inputs = { ids: TOKENS };
  const classifier: GraphPlan = {
    weights,
    products: 'refined',
    transformer: config,
    inputs,
    outputs: { logits: [FLOAT, ['batch', LOGITS]] },
    build: (o, g) => ({ logits: classify(o, config, onnxTokens(g, inputs)) }),
  };
  return exportGraphs({ classifier }, store);
}
