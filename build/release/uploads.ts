// What Cloudflare is given for a release. A version of the public Worker must never meet another release's files, so
// all that it reads beyond its own assets goes under names that no other release uses.
import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { FileList } from '../../edge/core/artifacts/files.ts';
import { BUCKET_BINDING, BUCKET_PREFIX } from '../../edge/worker/bucket.ts';
import { defineFlags, definesFor } from '../cloudflare/defines.ts';
import { modelWorkerConfigs, rawConfig } from '../cloudflare/model-workers.ts';
import { uploadCommands } from '../cloudflare/r2.ts';
import { MAIN_CONFIG } from '../cloudflare/wrangler.ts';
import { addPlayground } from '../playground/assets.ts';
import { ROOT } from '../process/root.ts';
import { copyFolder } from './files.ts';
import { workFolder } from './stages.ts';
import type { Release } from './store.ts';

export interface Uploads {
  /** The wrangler commands that put its packs into R2, where the Worker reads them from there. */
  packs: string[][];
  /** The commands that deploy the Workers that hold a model for the public one. */
  modelWorkers: string[][];
  /** The public Worker's configuration, bound to those. */
  config: string;
}

/** The settings of every Worker. */
export const workerSettings = (): object[] => [MAIN_CONFIG, ...modelWorkerConfigs()].map(rawConfig);

export const publicName = (): string => rawConfig(MAIN_CONFIG).name as string;

const hasBucket = (): boolean =>
  (rawConfig(MAIN_CONFIG).r2_buckets ?? []).some(({ binding }) => binding === BUCKET_BINDING);

/** A release's own copy of each Worker that holds a model. A service binding's calls cannot ask for a version. */
export function modelWorkersOf(release: string): { config: string; service: string; name: string }[] {
  return modelWorkerConfigs().map((config) => {
    const service = rawConfig(config).name as string;
    return { config, service, name: `${service}-${release}` };
  });
}

/** The files of a release that become static assets. */
export function assetsOf({ files }: Release): FileList {
  return hasBucket()
    ? Object.fromEntries(Object.entries(files).filter(([name]) => !name.startsWith(BUCKET_PREFIX)))
    : files;
}

/** Names each pack by its content, in `packs` and in the models' manifests, which no version's hash covers. */
async function separatePacks({ folder, files }: Release, assets: string, packs: string): Promise<void> {
  for (const path of Object.keys(files).filter((name) => /^models\/[^/]+\/manifest\.json$/.test(name))) {
    const manifest = JSON.parse(await readFile(join(assets, path), 'utf8'));
    if (!manifest.knowledge?.outlines) continue;
    const source = BUCKET_PREFIX + manifest.knowledge.pack;
    manifest.knowledge.pack += `-${files[`${source}/manifest.json`].sha256.slice(0, 12)}`;
    await writeFile(join(assets, path), JSON.stringify(manifest));
    const target = join(packs, manifest.knowledge.pack);
    if (!existsSync(target)) await copyFolder(join(folder, source), target);
  }
}

function publicConfig(release: string, assets: string): object {
  const { main = '', services = [], ...config } = rawConfig(MAIN_CONFIG);
  const names = new Map(modelWorkersOf(release).map(({ service, name }) => [service, name]));
  return {
    ...config,
    main: resolve(ROOT, main),
    assets: { ...config.assets, directory: assets },
    define: { ...config.define, ...definesFor(assets) },
    services: services.map((binding) => ({ ...binding, service: names.get(binding.service) ?? binding.service })),
    vars: { ...config.vars, RELEASE: release },
  };
}

/** Lays out a release's uploads in the work folder, for as long as `use` runs. */
export async function withUploads<T>(
  releases: string,
  release: Release,
  use: (uploads: Uploads) => Promise<T>,
): Promise<T> {
  const folder = join(workFolder(releases), 'uploads');
  const [assets, packs, config] = ['assets', 'packs', 'wrangler.json'].map((name) => join(folder, name));
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  try {
    const wanted = assetsOf(release);
    await copyFolder(release.folder, assets, (name) => Object.hasOwn(wanted, name));
    await addPlayground(assets);
    if (hasBucket()) await separatePacks(release, assets, packs);
    await writeFile(config, JSON.stringify(publicConfig(release.id, assets), null, 2));
    return await use({
      packs: existsSync(packs) ? await uploadCommands(packs, MAIN_CONFIG) : [],
      modelWorkers: modelWorkersOf(release.id).map(({ config, name }) => {
        return ['deploy', '--config', config, '--name', name, '--assets', assets, ...defineFlags(assets)];
      }),
      config,
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
