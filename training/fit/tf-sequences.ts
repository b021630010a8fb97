// Sequences for TensorFlow.js. Rows lie end to end, so that dense layers do no work on padding.
import type { Speller } from '../../edge/core/models/bimpm/words.ts';
import type { Ops } from '../models/ops.ts';
import type { Direction, Sequences, Texts } from '../models/sequences.ts';
import { type Tensor, tf } from '../tf.ts';
import { hasKernels } from './fused.ts';
import { copyRows, fusedLayer, packedLstm, pickRows } from './gradients.ts';
import { type Grid, lstm, packLanes } from './lstm.ts';

const NONE = -1;

/** For each of `size` places, the index at which `places` names it. */
function inverse(places: Int32Array, size: number): Int32Array {
  const indices = new Int32Array(size).fill(NONE);
  places.forEach((place, index) => {
    if (place !== NONE) indices[place] = index;
  });
  return indices;
}

/** The rows `from` of `x`, no row twice, with zeros for {@link NONE}. */
function pick(x: Tensor, from: Int32Array): Tensor {
  return pickRows(x, from, inverse(from, x.shape[0]));
}

export function packSequences(o: Ops<Tensor>, lengths: readonly number[]): Sequences<Tensor> {
  const steps = lengths.reduce((a, b) => Math.max(a, b));
  const owners = Int32Array.from(lengths.flatMap((length, sequence) => Array(length).fill(sequence)));
  const firsts = Int32Array.from(lengths, (_, sequence) => owners.indexOf(sequence, sequence));
  const positions = owners.map((sequence, row) => row - firsts[sequence]);
  const paddedCells = owners.map((sequence, row) => sequence * steps + positions[row]);
  const paddedRows = inverse(paddedCells, lengths.length * steps);

  function gridOf(direction: Direction): Grid {
    const { lanes, starts } = packLanes(lengths);
    const cells = owners.map((sequence, row) => {
      const step = direction === 'forward' ? positions[row] : lengths[sequence] - 1 - positions[row];
      return starts[sequence] + step * lanes;
    });
    const rows = inverse(cells, steps * lanes);
    const gaps = new Float32Array(rows).map((row) => Number(row === NONE));
    return {
      steps,
      lanes,
      cellOfRow: tf.tensor1d(cells, 'int32'),
      rowOfCell: tf.tensor1d(
        rows.map((row) => Math.max(row, 0)),
        'int32',
      ),
      gaps: tf.tensor(gaps, [rows.length, 1]),
    };
  }

  return {
    lstm(name, rows, direction) {
      const [kernel, bias] = [o.weight(`${name}.kernel`), o.weight(`${name}.bias`)];
      if (o.mixedPrecision && hasKernels()) return packedLstm(rows, kernel, bias, lengths, direction === 'backward');
      return lstm(rows, kernel, bias, gridOf(direction));
    },
    final: (rows, direction) =>
      pick(rows, direction === 'forward' ? firsts.map((first, sequence) => first + lengths[sequence] - 1) : firsts),
    spread: (values) => copyRows(values, tf.tensor1d(owners, 'int32')),
    neighbours(rows, direction) {
      const by = direction === 'forward' ? 1 : -1;
      return pick(
        rows,
        owners.map((sequence, row) => (owners[row + by] === sequence ? row + by : NONE)),
      );
    },
    counterparts: hasKernels() ? (rows) => tf.split(fusedLayer('Counterparts', [rows], lengths), 2) : undefined,
    pad: (rows) => pickRows(rows, paddedRows, paddedCells).reshape([lengths.length, steps, -1]),
    unpad: (padded) => pickRows(padded.reshape([paddedRows.length, -1]), paddedCells, paddedRows),
    mask: tf.tensor(
      new Float32Array(paddedRows).map((row) => Number(row !== NONE)),
      [lengths.length, steps],
    ),
  };
}

/** Each distinct word of the batch is spelled once. */
export function packTexts(o: Ops<Tensor>, texts: readonly (readonly string[])[], speller: Speller): Texts<Tensor> {
  const words = texts.flat();
  const distinct = [...new Set(words)];
  const places = new Map(distinct.map((word, place) => [word, place]));
  const spelled = distinct.map(speller.spell);
  const lengthsOf = (lists: readonly (readonly unknown[])[]): number[] => lists.map(({ length }) => length);
  return {
    words: packSequences(o, lengthsOf(texts)),
    spellings: packSequences(o, lengthsOf(spelled)),
    characters: o.integers(spelled.flat()),
    wordIds: o.integers(distinct.map(speller.idOf)),
    place: (vectors) => copyRows(vectors, o.integers(words.map((word) => places.get(word) as number))),
  };
}
