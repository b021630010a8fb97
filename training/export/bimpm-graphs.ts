// BiMPM's graphs. Weights are stored as int8 and multiplied as floats: max-attentive matching picks one state, and
// rounded activations would let two hosts pick different ones.
import { type BimpmConfig, encodeTexts, matchTexts } from '../models/bimpm.ts';
import { ELMO_LAYERS, elmoLayers } from '../models/elmo.ts';
import type { Weights } from '../models/ops.ts';
import { type Exported, exportGraphs, type GraphPlan, only } from './graphs.ts';
import { arrangeLstms, onnxSequences, onnxTexts } from './onnx-sequences.ts';
import { FLOAT, INT32, layOut, type Signature } from './onnx-writer.ts';
import { quantize } from './quantize.ts';

const WORDS: Signature = { words: [INT32, ['batch', 'length']] };
const TEXTS: Signature = { ...WORDS, characters: [INT32, ['batch', 'length', 'letters']] };

const rows = (width: number): Signature[string] => [FLOAT, ['batch', 'length', width]];
const isEncoders = (name: string): boolean =>
  /^(word_vectors|character_vectors|spelling|highway|context|head\.(mix|gamma))\b/.test(name);

/** `elmo`, where the model has one, and for each voter `encoder<N>`, which reads texts, and `matcher<N>`, which reads pairs. */
export function bimpmGraphs(config: BimpmConfig, voters: Weights[], elmo?: Weights): Exported {
  const layers = typeof config.words === 'number' ? undefined : { layers: rows(ELMO_LAYERS * 2 * config.words.width) };
  const states = { states: rows(2 * config.size) };
  const plans: Record<string, GraphPlan> = {};
  if (elmo && layers) {
    plans.elmo = {
      weights: elmo,
      products: 'float',
      inputs: TEXTS,
      outputs: layers,
      build: (o, g, external) => ({ layers: o.concat(elmoLayers(o, onnxTexts({ g, o, external })), -1) }),
    };
  }
  voters.forEach((weights, voter) => {
    plans[`encoder${voter}`] = {
      weights: only(weights, isEncoders),
      products: 'float',
      inputs: { ...TEXTS, ...layers },
      outputs: states,
      build(o, g, external) {
        const context = encodeTexts(o, onnxTexts({ g, o, external }), layers && o.split('layers', ELMO_LAYERS, -1));
        return { states: o.concat(context, -1) };
      },
    };
    plans[`matcher${voter}`] = {
      weights: only(weights, (name) => !isEncoders(name)),
      products: 'float',
      inputs: { ...WORDS, ...states },
      outputs: { logits: [FLOAT, ['pairs', 1]] },
      build: (o, g, external) => ({
        logits: matchTexts(o, config, onnxSequences({ g, o, external }, 'words'), o.split('states', 2, -1)),
      }),
    };
  });
  return exportGraphs(plans, (name, weights) => layOut(name, arrangeLstms(quantize(weights))));
}
