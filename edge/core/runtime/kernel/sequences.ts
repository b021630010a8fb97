// From token ids to a transformer's outputs.
import type { TransformerNetwork } from '../../artifacts/network.ts';
import type { Tensors } from '../../host.ts';
import { unitVector } from '../../vectors.ts';
import { rowsOf, stack } from '../batches.ts';
import { type Files, type Loaded, loadWeights } from './memory.ts';
import { type Area, areaSizes, transformerOf, widthOf } from './transformer.ts';

/** Adds a row of an embedding table to the floats from `at` on. */
type AddRow = (row: number, at: number) => void;

function tableOf(
  name: string,
  { tensors }: TransformerNetwork,
  { floats, bytesOf, addressOf }: Loaded<Area>,
): AddRow | undefined {
  if (!tensors[name]) return undefined;
  const [rows, width] = tensors[name].shape;
  const levels = tensors[`${name}.scale`] && bytesOf(name);
  const start = addressOf(levels ? `${name}.scale` : name) / 4;
  return (row, at) => {
    if (!(row >= 0 && row < rows)) throw new RangeError(`The table ${name} has ${rows} rows, and no row ${row}.`);
    if (levels) {
      const scale = floats[start + row];
      for (let index = 0; index < width; index++) floats[at + index] += (levels[row * width + index] - 128) * scale;
    } else {
      for (let index = 0; index < width; index++) floats[at + index] += floats[start + row * width + index];
    }
  };
}

function meanOf(states: Float32Array, width: number): Float32Array {
  const sum = new Float32Array(width);
  for (let row = 0; row < states.length; row += width) {
    for (let index = 0; index < width; index++) sum[index] += states[row + index];
  }
  return unitVector(sum);
}

/** Takes sequences of no more than the network's `tokens` in all, each with a batch dimension of one. */
function runnerOf(network: TransformerNetwork, loaded: Loaded<Area>): (sequences: Tensors[]) => Tensors[] {
  const { floats } = loaded;
  const [states, narrow] = [loaded.areas.states / 4, loaded.areas.narrow / 4];
  const [width, embedded] = [widthOf(network), network.tensors.words.shape[1]];
  const [addWord, addPosition, addType] = ['words', 'positions', 'types'].map((name) => tableOf(name, network, loaded));
  const { encode, classify } = transformerOf(network, loaded);

  function embed(sequences: Tensors[], rows: number): void {
    floats.fill(0, states, states + rows * embedded).fill(0, narrow, narrow + rows * embedded);
    let at = states;
    for (const { ids, position_ids, type_ids } of sequences) {
      for (let token = 0; token < ids.data.length; token++, at += embedded) {
        addWord?.(ids.data[token], at);
        addPosition?.(position_ids?.data[token] ?? token, at);
        addType?.(type_ids?.data[token] ?? 0, at);
      }
    }
  }

  return (sequences) => {
    const lengths = sequences.map(({ ids }) => ids.data.length);
    const rows = lengths.reduce((sum, length) => sum + length);
    if (rows > network.tokens) throw new RangeError(`A run takes at most ${network.tokens} tokens, not ${rows}.`);
    embed(sequences, rows);
    encode(lengths, network.gives === 'logits');
    let end = states;
    return lengths.map((length, index): Tensors => {
      if (network.gives === 'logits') {
        const data = classify(index);
        return { logits: { data, dims: [1, data.length] } };
      }
      end += length * width;
      const data = floats.slice(end - length * width, end);
      return { states: { data, dims: [1, length, width] }, vector: { data: meanOf(data, width), dims: [1, 1, width] } };
    });
  };
}

export async function openTransformer(
  module: WebAssembly.Module,
  network: TransformerNetwork,
  files: Files,
): Promise<(inputs: Tensors) => Tensors> {
  const run = runnerOf(network, await loadWeights(module, network, files, areaSizes(network)));
  return (inputs) => {
    const outputs = run(Array.from({ length: inputs.ids.dims[0] }, (_, row) => rowsOf(inputs, row, 1)));
    // A copy of the states would be most of a check's garbage.
    return outputs.length === 1 ? outputs[0] : stack(outputs);
  };
}
