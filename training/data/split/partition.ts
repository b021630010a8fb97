import { type Random, shuffled } from '../../../edge/core/random.ts';
import type { Split } from '../example.ts';
import type { TextGraph } from './graph.ts';

/** Each part's share of the pairs that are kept. */
const SHARES: Record<Split, number> = { train: 0.7, validation: 0.15, test: 0.15 };
/** A part may fall this far below its share to spare a cut. */
const SLACK = 0.75;

const HELD_OUT = ['test', 'validation'] as const;
export const SPLITS = ['train', ...HELD_OUT] as const;

/** The side of every text. A pair is kept when both its texts are on one side. */
export interface Partition {
  graph: TextGraph;
  sides: Split[];
  /** Kept pairs by part. */
  kept: Record<Split, number>;
}

/**
 * One random attempt. Finding the smallest cut is NP-hard, so this is greedy: whole components are dealt out first, and
 * only a part that is still short grows into a big component, along the texts that cost the fewest pairs.
 */
export function partition(graph: TextGraph, random: Random): Partition {
  const sides = graph.neighbours.map((): Split => 'train');
  const state = { graph, sides, kept: { train: graph.edges.length, validation: 0, test: 0 } };
  dealComponents(state, random);
  if (HELD_OUT.some((part) => fullness(state, part) < SLACK)) {
    grow(state, random);
    for (let pass = 0; pass < 3; pass++) refine(state, random);
  }
  for (const part of HELD_OUT) for (const label of [0, 1]) supplyClass(state, part, label, random);
  return state;
}

export const keptPairs = ({ kept }: Partition): number => kept.train + kept.validation + kept.test;

/** 1 when a part has exactly its share. */
export const fullness = (state: Partition, part: Split): number =>
  state.kept[part] / (SHARES[part] * Math.max(1, keptPairs(state)));

/** How many of a text's pairs are kept if it is on the side `part`. */
function pairsOn({ graph, sides }: Partition, text: number, part: Split): number {
  return graph.neighbours[text].filter((other) => other === text || sides[other] === part).length;
}

function move(state: Partition, text: number, part: Split): void {
  state.kept[state.sides[text]] -= pairsOn(state, text, state.sides[text]);
  state.kept[part] += pairsOn(state, text, part);
  state.sides[text] = part;
}

function dealComponents(state: Partition, random: Random): void {
  for (const { texts, pairs } of shuffled(state.graph.components, random)) {
    const part = state.kept.test <= state.kept.validation ? 'test' : 'validation';
    const share = SHARES[part] * state.graph.edges.length;
    if (state.kept[part] >= share || state.kept[part] + pairs > share / SLACK) continue;
    for (const text of texts) move(state, text, part);
  }
}

/** The emptier held-out part takes the best text on its border, or a random one when it has no border. */
function grow(state: Partition, random: Random): void {
  const { graph, sides } = state;
  const starts = shuffled([...sides.keys()], random);
  const borders = { test: border(graph), validation: border(graph) };
  for (;;) {
    const part = state.kept.test <= state.kept.validation ? 'test' : 'validation';
    if (fullness(state, part) >= 1) return;
    const text = borders[part].takeBest() ?? starts.pop();
    if (text === undefined) return;
    if (sides[text] !== 'train') continue;
    move(state, text, part);
    for (const other of graph.neighbours[text]) borders[part].touch(other);
  }
}

/** Texts beside a part, by the pairs that moving them would gain. A text is listed again whenever that rises. */
function border(graph: TextGraph): { touch(text: number): void; takeBest(): number | undefined } {
  const gains = graph.neighbours.map((others) => -others.length);
  const byGain = new Map<number, number[]>();
  return {
    touch(text: number): void {
      gains[text] += 2;
      const texts = byGain.get(gains[text]) ?? [];
      byGain.set(gains[text], texts);
      texts.push(text);
    },
    takeBest(): number | undefined {
      const best = Math.max(...byGain.keys());
      const text = byGain.get(best)?.pop();
      if (byGain.get(best)?.length === 0) byGain.delete(best);
      return text;
    },
  };
}

/** Moves each text to the side that keeps most of its pairs, unless that leaves a part short. */
function refine(state: Partition, random: Random): void {
  const emptiest = (): number => Math.min(...SPLITS.map((part) => fullness(state, part)));
  for (const text of shuffled([...state.sides.keys()], random)) {
    const from = state.sides[text];
    const to = SPLITS.reduce(
      (best, part) => (pairsOn(state, text, part) > pairsOn(state, text, best) ? part : best),
      from,
    );
    if (to === from) continue;
    const floor = Math.min(SLACK, emptiest());
    move(state, text, to);
    if (emptiest() < floor) move(state, text, from);
  }
}

/** Gives a part that lacks a class the training pair of that class whose texts have the fewest other pairs. */
function supplyClass(state: Partition, part: Split, label: number, random: Random): void {
  const { edges, neighbours } = state.graph;
  const within = (side: Split): TextGraph['edges'] =>
    edges.filter((edge) => edge.label === label && state.sides[edge.a] === side && state.sides[edge.b] === side);
  if (within(part).length > 0) return;
  const cost = ({ a, b }: { a: number; b: number }): number => neighbours[a].length + neighbours[b].length;
  const [cheapest] = shuffled(within('train'), random).sort((x, y) => cost(x) - cost(y));
  if (cheapest) for (const text of [cheapest.a, cheapest.b]) move(state, text, part);
}
