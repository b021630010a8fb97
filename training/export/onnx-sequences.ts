// Sequences in an ONNX graph. Rows are padded: [batch, length, width].
import type { Ops } from '../models/ops.ts';
import type { Direction, Sequences, Texts } from '../models/sequences.ts';
import { dequantized, int64 } from './onnx-ops.ts';
import { type ExternalWeights, FLOAT, type GraphWriter } from './onnx-writer.ts';

/** Where ONNX's gates (input, output, forget, cell) lie among ours. */
const GATE_ORDER = [0, 3, 2, 1];

export interface Recorder {
  g: GraphWriter;
  o: Ops<string>;
  external: ExternalWeights;
}

function slice(g: GraphWriter, x: string, axis: number, start: number, end = 2 ** 31): string {
  return g.node('Slice', [x, int64(g, [start]), int64(g, [end]), int64(g, [axis])]);
}

/** ONNX's W, R and B. They are rearranged while they are bytes, since a runtime keeps each step's result as it loads. */
function lstmWeights({ g, o, external }: Recorder, name: string): { size: number; weights: string[] } {
  const [rows, columns] = (external.tensors.get(`${name}.kernel`)?.dims ?? []).map(Number);
  const size = columns / 4;
  const order = o.integers(GATE_ORDER.flatMap((gate) => Array.from({ length: size }, (_, at) => gate * size + at)));
  const levels = o.gather(o.transpose(g.weight(`${name}.kernel`), [1, 0]), o.reshape(order, [1, -1]), 0);
  const scales = o.gather(g.weight(`${name}.kernel.scale`), o.reshape(order, [1, -1, 1]), 0);
  const kernels = [slice(g, levels, 2, 0, rows - size), slice(g, levels, 2, rows - size)];
  const bias = o.gather(g.weight(`${name}.bias`), o.reshape(order, [1, -1]), 0);
  return {
    size,
    weights: [...kernels.map((part) => dequantized(g, part, scales)), o.concat([bias, o.mul(bias, 0)], 1)],
  };
}

/** `ids` is [batch, length], with 0 as padding at the end. */
export function onnxSequences(recorder: Recorder, ids: string): Sequences<string> {
  const { g, o } = recorder;
  const isElement = g.node('Min', [ids, o.integers([1], [])]);
  const lengths = g.node('ReduceSum', [isElement, int64(g, [1])], { keepdims: 0 });
  const mask = g.node('Cast', [isElement], { to: FLOAT });
  const column = o.reshape(mask, [0, -1, 1]);
  const pad = (rows: string): string => o.mul(rows, column);

  function neighbours(rows: string, direction: Direction): string {
    const framed = g.node('Pad', [pad(rows), int64(g, [0, 1, 0, 0, 1, 0])]);
    return direction === 'forward' ? slice(g, framed, 1, 2) : slice(g, framed, 1, 0, -2);
  }

  return {
    mask,
    pad,
    unpad: (padded) => padded,
    neighbours,
    lstm(name, rows, direction) {
      const { size, weights } = lstmWeights(recorder, name);
      const attributes = { hidden_size: size, direction: direction === 'forward' ? 'forward' : 'reverse' };
      const states = g.node('LSTM', [o.transpose(rows, [1, 0, 2]), ...weights, lengths], attributes);
      return o.transpose(g.node('Squeeze', [states, int64(g, [1])]), [1, 0, 2]);
    },
    final(rows, direction) {
      const isLast = o.sub(column, neighbours(column, direction));
      return o.reshape(o.reduce('sum', o.mul(pad(rows), isLast), 1), [0, -1]);
    },
    spread: (values) => o.reshape(values, [0, 1, -1]),
  };
}

/** The graph's input `characters` [batch, length, letters], and `words` [batch, length]. */
export function onnxTexts(recorder: Recorder): Texts<string> {
  const { g, o } = recorder;
  const characters = g.node('Flatten', ['characters'], { axis: 2 });
  const shape = g.node('Concat', [g.node('Shape', ['words']), int64(g, [-1])], { axis: 0 });
  return {
    words: onnxSequences(recorder, 'words'),
    spellings: onnxSequences(recorder, characters),
    characters,
    wordIds: o.reshape('words', [-1]),
    place: (vectors) => g.node('Reshape', [vectors, shape]),
  };
}
