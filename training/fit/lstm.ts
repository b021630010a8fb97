// An LSTM over many sequences with almost no padding. They lie end to end in lanes of one length:
//
//   lane 0   a a a a a a a
//   lane 1   b b b b · c c      At a gap `·` one more input shuts the input gate and the forget gate. That
//   lane 2   d d d · e e ·      empties the cell, and stops gradients, whatever else the step is given.
import { isNative, type Tensor, tf } from '../tf.ts';
import { blockLstm } from './block-lstm.ts';
import { rearrange } from './gradients.ts';

const SHUT = -1e4;

/** Where the elements of a batch lie in a grid [steps, lanes]. */
export interface Lanes {
  steps: number;
  lanes: number;
  /** The cell of each sequence's first element. The next lies `lanes` cells on. */
  starts: number[];
}

/** Best fit, longest first. */
export function packLanes(lengths: readonly number[]): Lanes {
  const steps = lengths.reduce((a, b) => Math.max(a, b));
  const lanesWithRoom = Array.from({ length: steps + 1 }, (): number[] => []);
  const places = new Array<[step: number, lane: number]>(lengths.length);
  let lanes = 0;
  for (const index of [...lengths.keys()].sort((a, b) => lengths[b] - lengths[a])) {
    let room = lengths[index];
    while (room < steps && lanesWithRoom[room].length === 0) room++;
    const lane = lanesWithRoom[room].pop() ?? lanes++;
    places[index] = [steps - room, lane];
    lanesWithRoom[Math.max(0, room - lengths[index] - 1)].push(lane);
  }
  return { steps, lanes, starts: places.map(([step, lane]) => step * lanes + lane) };
}

export interface Grid extends Pick<Lanes, 'steps' | 'lanes'> {
  cellOfRow: Tensor;
  /** Any row, at a gap. */
  rowOfCell: Tensor;
  /** [cells, 1]: 1 at a gap. */
  gaps: Tensor;
}

/** The state at each of the rows `x`. */
export function lstm(x: Tensor, kernel: Tensor, bias: Tensor, grid: Grid): Tensor {
  const { steps, lanes, cellOfRow, rowOfCell, gaps } = grid;
  const size = bias.size / 4;
  const shutting = tf.tensor([[SHUT, 0, SHUT, 0].flatMap((weight) => Array(size).fill(weight))]);
  const inputs = tf.concat([gaps, rearrange(x, rowOfCell, cellOfRow)], 1).reshape([steps, lanes, -1]);
  const states = (isNative ? blockLstm : unrolledLstm)(inputs, tf.concat([shutting, kernel]), bias);
  return rearrange(states.reshape([-1, size]), cellOfRow, rowOfCell);
}

function unrolledLstm(inputs: Tensor, kernel: Tensor, bias: Tensor): Tensor {
  let cell: Tensor = tf.zeros([inputs.shape[1] as number, bias.size / 4]);
  let state = cell;
  // TensorFlow.js cannot take the gradient of unstacking into one part.
  const steps = inputs.shape[0] === 1 ? [inputs.squeeze([0])] : tf.unstack(inputs);
  const states = steps.map((input) => {
    const [enter, candidate, keep, leave] = tf.split(tf.concat([input, state], 1).matMul(kernel).add(bias), 4, 1);
    cell = cell.mul(keep.sigmoid()).add(candidate.tanh().mul(enter.sigmoid()));
    state = cell.tanh().mul(leave.sigmoid());
    return state;
  });
  return tf.stack(states);
}
