// The graphs of each kind of model, as the files of its folder.
import type { GraphEntry } from '../../edge/core/artifacts/model.ts';
import { textVector } from '../models/aligned.ts';
import { type KnowingConfig, knowingHead } from '../models/knowing.ts';
import { isHead, type Ops, type Weights } from '../models/ops.ts';
import { classify, type TransformerConfig, transformer } from '../models/transformer.ts';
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
  inputs: Signature;
  outputs: Signature;
  build(o: Ops<string>, g: GraphWriter, external: ExternalWeights): Record<string, string>;
}

/** The work of one token, in tokens of MiniLM-L6. */
export const tokenCost = ({ layers, width }: TransformerConfig): number =>
  Math.max(1, Math.round((layers * width ** 2) / (6 * 384 ** 2)));

const TOKENS: Signature[string] = [INT32, ['batch', 'length']];

export const only = (weights: Weights, isWanted: (name: string) => boolean): Weights =>
  new Map([...weights].filter(([name]) => isWanted(name)));

export function exportGraphs(plans: Record<string, GraphPlan>, store = quantize): Exported {
  const exported: Exported = { graphs: {}, files: new Map() };
  for (const [name, { weights, products, inputs, outputs, build }] of Object.entries(plans)) {
    const external = layOut(name, store(weights));
    for (const [file, bytes] of external.files) exported.files.set(file, bytes);
    const write = (file: string, how: Products): string => {
      const g = graphWriter(external);
      exported.files.set(file, g.finish(inputs, outputs, build(onnxOps(g, external, how), g, external)));
      return file;
    };
    const float = write(`${name}.float.onnx`, 'float');
    const int8 = products === 'float' ? float : write(`${name}.int8.onnx`, products);
    exported.graphs[name] = { int8, float, weights: [...external.files.keys()] };
  }
  return exported;
}

/** An encoder graph, from token ids to states, and a head graph that scores one pair. */
export function knowingGraphs(config: KnowingConfig, weights: Weights): Exported {
  const { backbone, outlines, dimensions } = config;
  const aligned = config.encoder === 'aligned';
  const texts = aligned ? ['states_a', 'states_b'] : ['states'];
  const scores = ['text_score', 'knowledge_score', 'gate', 'raw_score', ...(aligned ? ['cosine'] : [])];
  return exportGraphs({
    encoder: {
      weights: only(weights, (name) => !isHead(name)),
      products: 'refined',
      inputs: aligned ? { ids: TOKENS } : { ids: TOKENS, type_ids: TOKENS },
      outputs: { states: [FLOAT, ['batch', 'length', backbone.width]], vector: [FLOAT, ['batch', 1, backbone.width]] },
      build(o, g) {
        const states = transformer(o, backbone, onnxTokens(g, !aligned));
        return { states, vector: textVector(o, { states }) };
      },
    },
    head: {
      weights: only(weights, isHead),
      products: 'float',
      inputs: {
        ...Object.fromEntries(texts.map((name) => [name, [FLOAT, [1, `${name}_length`, backbone.width]]])),
        outlines: [FLOAT, [1, outlines, dimensions]],
        relevance: [FLOAT, [1, outlines]],
      },
      outputs: {
        ...Object.fromEntries(scores.map((name) => [name, [FLOAT, [1, 1]]])),
        attention: [FLOAT, [1, outlines]],
      },
      build: (o) =>
        knowingHead(
          o,
          config,
          texts.map((states) => ({ states })),
          { outlines: 'outlines', relevance: 'relevance' },
        ),
    },
  });
}

/**
 * From a joined pair's ids to seven logits. The word table, which is half of the bytes, is a graph of its own: a runtime
 * holds a graph's files twice while it loads them, and an isolate has no room for all of them twice.
 */
export function verifierGraphs(config: TransformerConfig, weights: Weights): Exported {
  const embedded: Signature = { embedded: [FLOAT, ['batch', 'length', config.width]] };
  return exportGraphs({
    words: {
      weights: only(weights, (name) => name === 'words'),
      products: 'float',
      inputs: { ids: TOKENS },
      outputs: embedded,
      build: (o) => ({ embedded: o.lookup('words', 'ids') }),
    },
    classifier: {
      weights: only(weights, (name) => name !== 'words'),
      products: 'refined',
      inputs: { ids: TOKENS, ...embedded },
      outputs: { logits: [FLOAT, ['batch', 7]] },
      build(o, g) {
        const lookup: typeof o.lookup = (name, rows) => (name === 'words' ? 'embedded' : o.lookup(name, rows));
        return { logits: classify({ ...o, lookup }, config, onnxTokens(g)) };
      },
    },
  });
}
