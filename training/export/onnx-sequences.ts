// Sequences in an ONNX graph. Rows are padded: [batch, length, width].
import type { Ops } from '../models/ops.ts';
import type { Direction, Sequences, Texts } from '../models/sequences.ts';
import { int64 } from './onnx-ops.ts';
import { type ExternalWeights, FLOAT, type GraphWriter } from './onnx-writer.ts';
import { type Stored, ZERO_POINT } from './quantize.ts';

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

/** One LSTM's weights as ONNX lays them out: a row for each gate's unit, and the state's columns apart from the input's. */
function arrangeLstm(name: string, stored: Map<string, Stored>): [string, Stored][] {
  const [kernel, scales, bias] = ['kernel', 'kernel.scale', 'bias'].map(
    (part) => stored.get(`${name}.${part}`) as Stored,
  );
  const [rows, units] = kernel.shape;
  const size = units / 4;
  const order = GATE_ORDER.flatMap((gate) => Array.from({ length: size }, (_, at) => gate * size + at));
  const levels = (first: number, count: number): Stored => ({
    shape: [1, units, count],
    data: new Int8Array(units * count).map(
      (_, at) => Number(kernel.data[(first + (at % count)) * units + order[Math.floor(at / count)]]) - ZERO_POINT,
    ),
  });
  const inOrder = ({ data }: Stored): number[] => order.map((unit) => Number(data[unit]));
  return [
    [`${name}.input`, levels(0, rows - size)],
    [`${name}.state`, levels(rows - size, size)],
    [`${name}.scale`, { shape: [1, units, 1], data: Float32Array.from(inOrder(scales)) }],
    [`${name}.bias`, { shape: [1, 2 * units], data: Float32Array.from([...inOrder(bias), ...Array(units).fill(0)]) }],
  ];
}

/**
 * Rearranges the quantized weights of every layer with `lstm` in its name. A graph could do that, but a runtime holds
 * each step's result while it loads, and beside Jieba an isolate has little room.
 */
export function arrangeLstms(stored: Map<string, Stored>): Map<string, Stored> {
  const lstms = [...stored.keys()].flatMap((name) => /^(.*lstm.*)\.kernel$/.exec(name)?.[1] ?? []);
  const others = [...stored].filter(([name]) => !name.includes('lstm'));
  return new Map([...others, ...lstms.flatMap((name) => arrangeLstm(name, stored))]);
}

/** `ids` is [batch, length], with 0 as padding at the end. */
export function onnxSequences({ g, o, external }: Recorder, ids: string): Sequences<string> {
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
      const size = Number(external.tensors.get(`${name}.state`)?.dims?.[2]);
      const kernel = (part: string): string =>
        o.mul(g.node('Cast', [g.weight(`${name}.${part}`)], { to: FLOAT }), g.weight(`${name}.scale`));
      const weights = [kernel('input'), kernel('state'), g.weight(`${name}.bias`)];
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
