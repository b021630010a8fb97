// What recurrent models need beyond ./ops.ts. TensorFlow.js carries it out in ../fit/tf-sequences.ts, and the
// exporter records it in ../export/onnx-sequences.ts.
import type { Random } from '../../edge/core/random.ts';
import type { Ops, Weight, Weights } from './ops.ts';

export type Direction = 'forward' | 'backward';
export const DIRECTIONS: Direction[] = ['forward', 'backward'];

/** A batch of sequences of any lengths. `rows` hold one vector for each element, in a layout that is the back end's. */
export interface Sequences<T> {
  /** The state at each element. `name.kernel` is [inputs + size, 4 · size]: input gate, cell, forget gate, output gate. */
  lstm(name: string, rows: T, direction: Direction): T;
  /** [batch, width]: the row at which reading in `direction` ends. */
  final(rows: T, direction: Direction): T;
  /** Gives every element its sequence's row of `values` [batch, width]. */
  spread(values: T): T;
  /** Each element's neighbour in `direction`, or zeros where it has none. */
  neighbours(rows: T, direction: Direction): T;
  /** [batch, length, width], with zeros as padding. */
  pad(rows: T): T;
  unpad(padded: T): T;
  /** `counterparts` of ./matching.ts in one operation, where the back end has that. */
  counterparts?(rows: T): T[];
  /** [batch, length]: 1 for an element, 0 for padding. */
  mask: T;
}

/** A batch of texts as words, and of those words as characters. */
export interface Texts<T> {
  words: Sequences<T>;
  /** A sequence for each word. A word that comes several times may have one for them all. */
  spellings: Sequences<T>;
  /** The id of each element of `spellings`. */
  characters: T;
  /** The id of each spelling as a whole word. */
  wordIds: T;
  /** From one vector a spelling to rows of `words`. */
  place(vectors: T): T;
}

/** The rows of each direction's LSTM. */
export const biLstm = <T>(sequences: Sequences<T>, name: string, rows: T): T[] =>
  DIRECTIONS.map((direction) => sequences.lstm(`${name}.${direction}`, rows, direction));

/** [batch, 2 · size]: the last state of each direction. */
export function lastStates<T>(o: Ops<T>, sequences: Sequences<T>, name: string, rows: T): T {
  const states = biLstm(sequences, name, rows);
  return o.concat(
    DIRECTIONS.map((direction, index) => sequences.final(states[index], direction)),
    -1,
  );
}

/** `x + t ∘ (h − x)`, where the gate `t` decides how much of the transform `h` replaces the input. */
export function highway<T>(o: Ops<T>, name: string, x: T): T {
  const [gate, transform] = [o.dense(`${name}.gate`, x), o.dense(`${name}.transform`, x)];
  return o.highway?.(x, gate, transform) ?? o.add(x, o.mul(o.sigmoid(gate), o.sub(o.relu(transform), x)));
}

/** Adds randomly initialised layers to `weights`. */
export interface Initializer {
  weights: Weights;
  /** Uniform within `spread` of `centre`. */
  uniform(name: string, shape: number[], spread: number, centre?: number): Weight;
  dense(name: string, inputs: number, outputs: number, bias?: number): void;
  lstm(name: string, inputs: number, size: number): void;
  highway(name: string, width: number): void;
}

export function initializer(random: Random): Initializer {
  const weights: Weights = new Map();
  const uniform: Initializer['uniform'] = (name, shape, spread, centre = 0) => {
    const data = new Float32Array(shape.reduce((a, b) => a * b)).map(() => centre + spread * (2 * random() - 1));
    weights.set(name, { shape, data });
    return { shape, data };
  };
  const dense: Initializer['dense'] = (name, inputs, outputs, bias = 0) => {
    uniform(`${name}.kernel`, [inputs, outputs], Math.sqrt(6 / (inputs + outputs)));
    uniform(`${name}.bias`, [outputs], 0, bias);
  };
  return {
    weights,
    uniform,
    dense,
    lstm(name, inputs, size) {
      uniform(`${name}.kernel`, [inputs + size, 4 * size], Math.sqrt(3 / (inputs + size)));
      // An open forget gate lets the first gradients travel.
      uniform(`${name}.bias`, [4 * size], 0).data.fill(1, 2 * size, 3 * size);
    },
    highway(name, width) {
      dense(`${name}.gate`, width, width, -2);
      dense(`${name}.transform`, width, width);
    },
  };
}
