import type { LengthRun } from '../../edge/core/knowledge/directory.ts';
import type { Part } from './part.ts';

/** How the outlines of several parts are numbered in one pack: by length, then by part, then as within the part. */
export interface Numbering {
  lengths: LengthRun[];
  /** The pack's outlines in order, as stretches taken from one part. */
  stretches: { part: number; count: number }[];
  /** For each part, the pack's number of each of its outlines. */
  numbers: Uint32Array[];
}

export const countOutlines = (lengths: readonly LengthRun[]): number =>
  lengths.reduce((sum, run) => sum + run.count, 0);

export function numberOutlines(parts: readonly Part[]): Numbering {
  const stretches = parts
    .flatMap(({ lengths }, part) => lengths.map((run) => ({ ...run, part })))
    .sort((a, b) => a.length - b.length);
  const numbers = parts.map((part) => new Uint32Array(countOutlines(part.lengths)));
  const filled = parts.map(() => 0);
  let next = 0;
  for (const { part, count } of stretches) {
    for (let i = 0; i < count; i++) numbers[part][filled[part]++] = next++;
  }
  const lengths = Array.from(
    Map.groupBy(stretches, (stretch) => stretch.length),
    ([length, group]) => ({ length, count: countOutlines(group) }),
  );
  return { lengths, stretches, numbers };
}
