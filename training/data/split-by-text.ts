import { seededRandom } from '../../edge/core/random.ts';
import type { Example, Split } from './example.ts';
import { textGraph } from './split/graph.ts';
import { fullness, keptPairs, type Partition, partition, SPLITS } from './split/partition.ts';

const FEWEST_PAIRS = 50;
const FEWEST_OF_A_CLASS = 5;
const ATTEMPTS = 12;
/** A part with less than this much of its share measures nothing. */
const LEAST_FULLNESS = 0.4;

export interface TextSplit extends Record<Split, Example[]> {
  /** How many pairs are in no part, because their two texts went to different ones. */
  setAside: number;
}

/**
 * Splits a user's pairs about 70 : 15 : 15, with both classes in each part and no text in two parts, whatever its case
 * or spacing. Pairs are set aside only when they are too entangled for that. Each part keeps the examples' order.
 *
 * @example
 * const { train, validation, test, setAside } = splitByText(examples, 1);
 */
export function splitByText(examples: readonly Example[], seed: number): TextSplit {
  requireEnough(examples);
  const [graph, random] = [textGraph(examples), seededRandom(seed)];
  let best: Partition | undefined;
  for (let attempt = 0; attempt < ATTEMPTS && !(best && keptPairs(best) === examples.length); attempt++) {
    const next = partition(graph, random);
    if (isUsable(next) && (!best || keptPairs(next) > keptPairs(best))) best = next;
  }
  if (!best) {
    throw new Error(
      `These ${examples.length} pairs, of ${graph.neighbours.length} distinct texts, cannot be split into three parts ` +
        'that share no text and each hold both labels. Add pairs of both labels that use other texts.',
    );
  }
  const { sides } = best;
  const within = (part: Split): Example[] =>
    examples.filter((_, index) => sides[graph.edges[index].a] === part && sides[graph.edges[index].b] === part);
  const setAside = examples.length - keptPairs(best);
  return { train: within('train'), validation: within('validation'), test: within('test'), setAside };
}

function requireEnough(examples: readonly Example[]): void {
  if (examples.length < FEWEST_PAIRS) {
    throw new Error(`Fine-tuning needs at least ${FEWEST_PAIRS} labelled pairs, but got ${examples.length}. Add more.`);
  }
  for (const [label, name] of ['that differ in meaning', 'that mean the same'].entries()) {
    const count = examples.filter((example) => example.label === label).length;
    if (count >= FEWEST_OF_A_CLASS) continue;
    const found =
      count === 0 ? `Every pair has the label ${1 - label}` : `Only ${count} of the pairs have the label ${label}`;
    throw new Error(`${found}. Fine-tuning needs both classes: at least ${FEWEST_OF_A_CLASS} pairs ${name}.`);
  }
}

function isUsable(state: Partition): boolean {
  const { graph, sides } = state;
  const classes = new Set(
    graph.edges.filter(({ a, b }) => sides[a] === sides[b]).map(({ a, label }) => sides[a] + label),
  );
  return classes.size === 2 * SPLITS.length && SPLITS.every((part) => fullness(state, part) >= LEAST_FULLNESS);
}
