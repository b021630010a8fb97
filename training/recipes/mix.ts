import { seededRandom, shuffled } from '../../edge/core/random.ts';
import type { Example, Split } from '../data/example.ts';
import { loadSet, type SetName } from '../data/sets.ts';
import type { Mix } from './recipe.ts';

/** The examples of a mix, by set. A smaller sample of a set is part of every larger one. */
export async function loadMix(mix: Mix, split: Split): Promise<Map<string, Example[]>> {
  const sets = new Map<string, Example[]>();
  for (const [name, most] of Object.entries(mix)) {
    const examples = await loadSet(name as SetName, split);
    if (examples.length === 0) throw new Error(`The recipe asks for the ${split} split of ${name}, which has none.`);
    sets.set(name, examples.length <= most ? examples : shuffled(examples, seededRandom(1)).slice(0, most));
  }
  return sets;
}
