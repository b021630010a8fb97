import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Job } from './job.ts';
import { countOutlines } from './numbering.ts';
import { type Part, readPart } from './part.ts';

/** Throws unless the jobs were run alike, and every share of each input is there once. */
export function assertComplete(jobs: readonly Job[]): void {
  const odd = jobs.find((job) => !isDeepStrictEqual(job.settings, jobs[0].settings));
  if (odd) {
    const [first, other] = [jobs[0], odd].map((job) => `${job.folder} has ${JSON.stringify(job.settings)}`);
    throw new Error(`The jobs were run with different options: ${first}, and ${other}. Run one of them again.`);
  }
  for (const group of Map.groupBy(jobs, (job) => job.input).values()) {
    const { of } = group[0].share;
    const found = group.toSorted((a, b) => a.share.number - b.share.number).map(({ share }) => share);
    if (found.length === of && found.every((share, i) => share.number === i + 1 && share.of === of)) continue;
    throw new Error(
      `The merge needs each of the ${of} jobs on ${group[0].sources.join(', ')} once, all from the same input, ` +
        `and has ${found.map((share) => `${share.number}/${share.of}`).join(', ')}.`,
    );
  }
}

/** The jobs' parts in the order of their input, so that the pack is the same however the work was shared. */
export async function gatherParts(jobs: readonly Job[]): Promise<Part[]> {
  const parts: Part[] = [];
  for (const group of Map.groupBy(jobs, (job) => job.input).values()) {
    const listed = group.flatMap(({ folder, parts }) => parts.map((part) => ({ ...part, folder })));
    for (const { folder, name } of listed.sort((a, b) => a.position - b.position)) {
      parts.push(await readPart(join(folder, name)));
    }
  }
  return parts;
}

/** What went into the parts and what did not, for a person. */
export function describeParts(parts: readonly Part[]): string {
  const number = (count: number): string => count.toLocaleString('en');
  const skips = Map.groupBy(
    parts.flatMap((part) => Object.entries(part.skipped)),
    ([reason]) => reason,
  );
  const lines = Array.from(skips, ([reason, group]) => {
    const count = group.reduce((sum, [, skip]) => sum + skip.count, 0);
    return `Skipped ${number(count)}: ${reason} (first: ${JSON.stringify(group[0][1].first.slice(0, 200))})`;
  });
  return [`Outlines: ${number(countOutlines(parts.flatMap((part) => part.lengths)))}`, ...lines].join('\n');
}
