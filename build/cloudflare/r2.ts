// Knowledge packs as R2 objects, on this machine and on Cloudflare.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { Option } from 'commander';
import { unstable_readConfig as readConfig } from 'wrangler';
import { readListed } from '../../edge/core/artifacts/files.ts';
import type { ReadFile } from '../../edge/core/host.ts';
import { DIRECTORY_FILE } from '../../edge/core/knowledge/directory.ts';
import { readPackManifest } from '../../edge/core/knowledge/manifest.ts';
import { folderReader } from '../../edge/node/host.ts';
import { BUCKET_BINDING, BUCKET_PREFIX } from '../../edge/worker/bucket.ts';

export interface PackObject {
  key: string;
  /** Where it is on this machine. */
  file: string;
}

export const r2Option = (): Option =>
  new Option('--r2 <dir>', "put the packs in this folder into R2, in place of the artifacts' own");

/** The files of every pack in the folder `packs`, checked against their hashes. A pack's manifest is its last. */
export async function packObjects(packs: string): Promise<PackObject[]> {
  const names = (existsSync(packs) ? await readdir(packs) : []).filter((name) =>
    existsSync(join(packs, name, DIRECTORY_FILE)),
  );
  if (names.length === 0) throw new Error(`${packs} holds no packs. Name the folder above a pack's own.`);
  const read = folderReader(packs);
  const paths: string[] = [];
  for (const name of names) {
    const { files } = await readPackManifest(read, name);
    for (const file of Object.keys(files)) await readListed(read, name, files, file);
    paths.push(...[...Object.keys(files), 'manifest.json'].map((file) => `${name}/${file}`));
  }
  return paths.map((path) => ({ key: BUCKET_PREFIX + path, file: resolve(packs, path) }));
}

/** Reads as a Worker does whose bucket holds the folder `packs`. */
export function withPacks(read: ReadFile, packs: string): ReadFile {
  const readPacks = folderReader(packs);
  return (path, range) =>
    path.startsWith(BUCKET_PREFIX) ? readPacks(path.slice(BUCKET_PREFIX.length), range) : read(path, range);
}

/** The wrangler commands that put the packs into the bucket that the file `config` binds. */
export async function uploadCommands(packs: string, config: string): Promise<string[][]> {
  const bucket = readConfig({ config }).r2_buckets.find(({ binding }) => binding === BUCKET_BINDING);
  if (!bucket?.bucket_name) {
    throw new Error(`--r2 needs a bucket. Name one in ${config}, under [[r2_buckets]] with binding ${BUCKET_BINDING}.`);
  }
  const flags = ['--config', config, ...(bucket.jurisdiction ? ['--jurisdiction', bucket.jurisdiction] : [])];
  const put = ({ key, file }: PackObject): string[] => [`${bucket.bucket_name}/${key}`, '--file', file, ...flags];
  return (await packObjects(packs)).map((object) => ['r2', 'object', 'put', ...put(object)]);
}
