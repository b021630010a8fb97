// Writes a releases folder. Its formats are in edge/origin/releases.ts.
import { existsSync } from 'node:fs';
import { chmod, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import {
  POINTER_FILE,
  POINTER_FORMAT,
  type Pointer,
  RELEASE_FILE,
  RELEASE_ID,
  type ReleaseManifest,
  readRelease,
  verifyRelease,
} from '../../edge/origin/releases.ts';
import type { Provenance } from './card.ts';
import { copyFolder, filesIn, flush, replaceJson } from './files.ts';

const PARTIAL = '.partial';

export interface Release extends ReleaseManifest {
  /** Where it is: among the releases, or still in the work folder. */
  folder: string;
  trained: Record<string, Provenance>;
}

export const asRelease = (folder: string, manifest: ReleaseManifest): Release => ({ ...manifest, folder }) as Release;

/** A published release, once its files are found sound. */
export async function openRelease(releases: string, id: string): Promise<Release> {
  await verifyRelease(releases, id);
  return asRelease(join(releases, id), await readRelease(releases, id));
}

/** A folder under a release's name is whole or absent, so it goes by way of a name that nothing reads. */
async function discard(releases: string, id: string): Promise<void> {
  const gone = join(releases, '.discarded');
  await rm(gone, { recursive: true, force: true });
  if (existsSync(join(releases, id))) await rename(join(releases, id), gone);
  await rm(gone, { recursive: true, force: true });
}

/** Copies a release into its own read-only folder, unless a sound copy is there. Nothing serves it yet. */
export async function storeRelease(releases: string, release: Release): Promise<Release> {
  const { id, folder } = release;
  const stored = await openRelease(releases, id).catch(() => undefined);
  if (stored) return stored;
  const partial = join(releases, PARTIAL);
  await rm(partial, { recursive: true, force: true });
  await copyFolder(folder, partial);
  for (const name of await filesIn(partial)) {
    await flush(join(partial, name));
    await chmod(join(partial, name), 0o444);
  }
  await verifyRelease(releases, PARTIAL).catch((cause) => {
    throw new Error(`The candidate changed after it was exported. Run again with --fresh. ${cause.message}`, { cause });
  });
  await discard(releases, id);
  await rename(partial, join(releases, id));
  return { ...release, folder: join(releases, id) };
}

export const writePointer = (releases: string, pointer: Pointer): Promise<void> =>
  replaceJson(join(releases, POINTER_FILE), pointer);

export const firstPointer = (release: string): Pointer => ({
  format: POINTER_FORMAT,
  release,
  earlier: [],
  withdrawn: [],
});

const without = (ids: string[], left: string): string[] => [...new Set(ids)].filter((id) => id !== left);

/** The pointer after `release` is published, remembering `keep` releases with it. */
export function advanced({ release: old, earlier, withdrawn }: Pointer, release: string, keep: number): Pointer {
  return {
    ...firstPointer(release),
    earlier: without([old, ...earlier], release).slice(0, keep - 1),
    withdrawn: without(withdrawn, release).slice(0, keep),
  };
}

/** The pointer after a return to an earlier release. All that came after that one are withdrawn. */
export function rolledBack({ release: old, earlier, withdrawn }: Pointer, release: string): Pointer {
  const at = earlier.indexOf(release);
  return {
    ...firstPointer(release),
    earlier: earlier.slice(at + 1),
    withdrawn: [old, ...earlier.slice(0, at), ...withdrawn],
  };
}

/** Removes the releases that the pointer no longer names, and gives their ids. */
export async function pruneReleases(releases: string, { release, earlier, withdrawn }: Pointer): Promise<string[]> {
  const named = new Set([release, ...earlier, ...withdrawn]);
  const isOurs = (id: string): boolean => RELEASE_ID.test(id) && existsSync(join(releases, id, RELEASE_FILE));
  const old = (await readdir(releases)).filter((id) => isOurs(id) && !named.has(id));
  for (const id of old) await discard(releases, id);
  return old;
}
