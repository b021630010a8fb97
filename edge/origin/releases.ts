// The formats of a releases folder, which `npm run release` writes and origins follow:
//
//   current.json        the pointer, and the only file that is ever replaced
//   <id>/               an artifacts folder that never changes
//   <id>/release.json   the hash of every file in it, and what it was made from

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { damaged, fileListSchema, readManifest } from '../core/artifacts/files.ts';
import { describeFile } from '../node/hashes.ts';
import { folderReader } from '../node/host.ts';

export const POINTER_FORMAT = 1;
export const RELEASE_FORMAT = 1;
export const POINTER_FILE = 'current.json';
export const RELEASE_FILE = 'release.json';

export const RELEASE_ID = /^[0-9a-f]{12}$/;
const id = z.string().regex(RELEASE_ID);

const pointerSchema = z.object({
  format: z.int(),
  release: id,
  /** What a rollback returns to, the latest first. */
  earlier: z.array(id),
  /** Rolled back, and so never published again by the schedule. */
  withdrawn: z.array(id),
});

const releaseSchema = z.object({
  format: z.int(),
  id,
  files: fileListSchema,
  /** A hash of all that it was made from. */
  inputs: z.string(),
  /** How each retrained model was made. Only the release script reads this. */
  trained: z.record(z.string(), z.unknown()),
});

export type Pointer = z.infer<typeof pointerSchema>;
export type ReleaseManifest = z.infer<typeof releaseSchema>;

/** Undefined until something is published. */
export async function readPointer(releases: string): Promise<Pointer | undefined> {
  if (!existsSync(join(releases, POINTER_FILE))) return undefined;
  return readManifest(folderReader(releases), POINTER_FILE, pointerSchema, POINTER_FORMAT);
}

export const readRelease = (releases: string, release: string): Promise<ReleaseManifest> =>
  readManifest(folderReader(releases), `${release}/${RELEASE_FILE}`, releaseSchema, RELEASE_FORMAT);

/** Throws unless every file of a release is as it was published. Loading would miss the blocks of its packs. */
export async function verifyRelease(releases: string, release: string): Promise<void> {
  for (const [name, { sha256 }] of Object.entries((await readRelease(releases, release)).files)) {
    const path = `${release}/${name}`;
    const found = await describeFile(join(releases, path)).catch((cause) => {
      throw damaged(path, 'it is missing or unreadable', cause);
    });
    if (found.sha256 !== sha256) throw damaged(path, `its hash is not the one in ${RELEASE_FILE}`);
  }
}
