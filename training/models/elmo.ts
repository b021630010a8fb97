// ELMo (Peters et al., 2018): a two-layer language model in each direction, over words that are read by their characters.
import type { Random } from '../../edge/core/random.ts';
import type { Ops, Weights } from './ops.ts';
import { DIRECTIONS, type Direction, highway, initializer, type Texts } from './sequences.ts';

export interface ElmoConfig {
  /** The width of a character's embedding. */
  embedding: number;
  /** How many filters read three characters at a time. */
  filters: number;
  /** The size of each LSTM. */
  cells: number;
  /** The width to which words, and each LSTM's states, are projected. */
  width: number;
}

const LSTM_LAYERS = [1, 2];
/** The words' own vectors, and each LSTM layer. */
export const ELMO_LAYERS = 1 + LSTM_LAYERS.length;

export function initialElmo(config: ElmoConfig, characters: number, random: Random): Weights {
  const { embedding, filters, cells, width } = config;
  const add = initializer(random);
  add.uniform('elmo.characters', [characters, embedding], 0.5);
  add.dense('elmo.convolution', 3 * embedding, filters);
  add.highway('elmo.highway', filters);
  add.dense('elmo.word', filters, width);
  for (const direction of DIRECTIONS) {
    for (const layer of LSTM_LAYERS) {
      add.lstm(`elmo.lstm${layer}.${direction}`, width, cells);
      add.dense(`elmo.projection${layer}.${direction}`, cells, width);
    }
  }
  return add.weights;
}

/** A convolution over each word's characters, its maximum, a highway layer and a projection. */
function wordVectors<T>(o: Ops<T>, { spellings, characters, place }: Texts<T>): T {
  const embedded = o.lookup('elmo.characters', characters);
  const [after, before] = DIRECTIONS.map((direction) => spellings.neighbours(embedded, direction));
  const filtered = o.relu(o.dense('elmo.convolution', o.concat([before, embedded, after], -1)));
  const pooled = o.reshape(o.reduce('max', spellings.pad(filtered), 1), [0, -1]);
  return place(o.dense('elmo.word', highway(o, 'elmo.highway', pooled)));
}

/** Each direction's layers, from the words' own vectors up. Neither direction sees the other's states. */
export function biLm<T>(o: Ops<T>, texts: Texts<T>): Record<Direction, T[]> {
  const words = wordVectors(o, texts);
  const layersOf = (direction: Direction): T[] => {
    const step = (layer: number, rows: T): T =>
      o.dense(
        `elmo.projection${layer}.${direction}`,
        texts.words.lstm(`elmo.lstm${layer}.${direction}`, rows, direction),
      );
    const first = step(1, words);
    return [words, first, o.add(first, step(2, first))];
  };
  return { forward: layersOf('forward'), backward: layersOf('backward') };
}

/** The layers that a task mixes: both directions side by side, and standardised, since layers differ in scale. */
export function elmoLayers<T>(o: Ops<T>, texts: Texts<T>): T[] {
  const { forward, backward } = biLm(o, texts);
  return forward.map((rows, layer) => {
    const both = o.concat([rows, backward[layer]], -1);
    const centred = o.sub(both, o.reduce('mean', both, -1));
    return o.div(centred, o.sqrt(o.add(o.reduce('mean', o.mul(centred, centred), -1), 1e-6)));
  });
}
