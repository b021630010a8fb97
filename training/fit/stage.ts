// What a model's card says of its training.
import type { Example } from '../data/example.ts';
import type { Schedule } from './schedule.ts';

export interface Stage {
  recipe: string;
  seed: number;
  epochs: number;
  /** How many training pairs came from each set. */
  pairs: Record<string, number>;
}

export function stageOf(recipe: string, seed: number, { epochs }: Schedule, train: Example[]): Stage {
  const counts = [...Map.groupBy(train, ({ source }) => source)].map(([source, { length }]) => [source, length]);
  return { recipe, seed, epochs, pairs: Object.fromEntries(counts) };
}
