// The index stage: the owner's sources become a pack, in the place of one of the artifacts' own.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readPackManifest } from '../../edge/core/knowledge/manifest.ts';
import { describeFile } from '../../edge/node/hashes.ts';
import { folderReader } from '../../edge/node/host.ts';
import { listFiles } from '../../training/knowledge/sources/sources.ts';
import { runBuildScript } from '../process/script.ts';
import type { Config } from './config.ts';
import { copyFolder, hashOf } from './files.ts';
import type { Stages } from './stages.ts';

export interface PackPlan {
  name: string;
  /** A hash of the sources' content and the options. */
  key: string;
  args: string[];
}

export interface BuiltPack {
  name: string;
  folder: string;
}

export async function planPack({ knowledge, artifacts, releases }: Config): Promise<PackPlan | undefined> {
  if (!knowledge) return undefined;
  const { sources, pack, withText, urlPrefix, terms } = knowledge;
  if (!existsSync(join(artifacts, 'knowledge', pack))) {
    throw new Error(`${artifacts} has no pack ${pack} to replace. Set knowledge.pack to one that a model reads.`);
  }
  // A model understands only the vectors of the encoder that it was trained with.
  const { encoder } = await readPackManifest(folderReader(artifacts), `knowledge/${pack}`);
  const options = { encoder, 'url-prefix': urlPrefix, terms };
  const flags = [
    ...Object.entries(options).flatMap(([flag, value]) => (value ? `--${flag}=${value}` : [])),
    ...(withText ? ['--with-text'] : []),
  ];
  const content = [];
  for (const { name, path } of await listFiles(sources, [releases])) content.push([name, await describeFile(path)]);
  return { name: pack, key: hashOf([pack, flags, content]), args: [...sources, ...flags] };
}

export async function buildPack(stages: Stages, plan?: PackPlan): Promise<BuiltPack | undefined> {
  if (!plan) {
    await stages.note('index', 'skipped', 'no knowledge source is set, so the packs are carried');
    return undefined;
  }
  const { folder } = await stages.run({
    stage: 'index',
    subject: `the pack ${plan.name}`,
    inputs: plan.key,
    make: (folder) => runBuildScript('index.ts', [...plan.args, '--out', join(folder, 'pack')]),
  });
  return { name: plan.name, folder: join(folder, 'pack') };
}

/** Copies an artifacts folder, with a new pack in the place of its namesake. */
export async function copyWithPack(artifacts: string, out: string, pack?: BuiltPack): Promise<void> {
  await copyFolder(artifacts, out, (name) => !pack || !name.startsWith(`knowledge/${pack.name}/`));
  if (pack) await copyFolder(pack.folder, join(out, 'knowledge', pack.name));
}
