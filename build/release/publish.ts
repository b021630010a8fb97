// Publishing and rolling back. Both move the pointer last, so one that is killed or fails can simply be run again.
import { type Pointer, readPointer } from '../../edge/origin/releases.ts';
import type { Config } from './config.ts';
import { deleteModelWorkers, endRollout, returnTo, rollOut, undoRollout } from './edge.ts';
import {
  advanced,
  firstPointer,
  openRelease,
  pruneReleases,
  type Release,
  rolledBack,
  storeRelease,
  writePointer,
} from './store.ts';

/** `live` is stored too, so that even the first release has something to be rolled back to. */
export async function publish({ releases, edge, keep }: Config, candidate: Release, live: Release): Promise<void> {
  await storeRelease(releases, live);
  const release = await storeRelease(releases, candidate);
  if (edge) await rollOut(releases, release, live.id, edge);
  const pointer = advanced((await readPointer(releases)) ?? firstPointer(live.id), release.id, keep);
  await writePointer(releases, pointer);
  await endRollout(releases);
  for (const old of await pruneReleases(releases, pointer)) if (edge) await deleteModelWorkers(old);
}

function targetOf({ release, earlier, withdrawn }: Pointer, wanted = earlier[0]): string {
  const known = [...earlier, ...withdrawn];
  if (known.includes(wanted)) return wanted;
  if (wanted === undefined) throw new Error(`Release ${release} is the earliest, so there is nothing to go back to.`);
  if (wanted === release) throw new Error(`Release ${release} is live already.`);
  throw new Error(
    `There is no release ${wanted}. ${known.length > 0 ? `Use one of: ${known.join(', ')}.` : ''}`.trim(),
  );
}

/** Returns to the release before the live one, or to the one named, and says what it did. */
export async function rollBack({ releases, edge, keep }: Config, wanted?: string): Promise<string> {
  const pointer = await readPointer(releases);
  const halfway = await undoRollout(releases, pointer?.release);
  if (halfway && wanted === undefined) {
    const { release, live } = halfway;
    const before = pointer ?? firstPointer(live);
    const withdrawn = [...new Set([release, ...before.withdrawn])];
    if (release !== live) await writePointer(releases, { ...before, withdrawn });
    return `Rolled back the unfinished roll-out of ${release}. The edge serves what it did before.`;
  }
  if (!pointer) throw new Error(`Nothing is published in ${releases}, so there is nothing to roll back.`);

  const target = await openRelease(releases, targetOf(pointer, wanted));
  if (edge) await returnTo(releases, target);
  const isEarlier = pointer.earlier.includes(target.id);
  await writePointer(releases, isEarlier ? rolledBack(pointer, target.id) : advanced(pointer, target.id, keep));
  return `${isEarlier ? 'Rolled back' : 'Went forward'} from ${pointer.release} to ${target.id}, which is live.`;
}
