// npm run deploy: deploys the Workers that hold a model, then the public one that is bound to them.
import { resolve } from 'node:path';
import { Command } from 'commander';
import { artifactsToServe } from '../edge/cli/bundle.ts';
import { type BundleFlags, collectionOption, glossaryOption } from '../edge/cli/bundle-flags.ts';
import { nodeHost } from '../edge/cli/host.ts';
import { createEngine } from '../edge/core/engine.ts';
import { companionConfigs } from './serving/companions.ts';
import { r2Option, uploadCommands, withPacks } from './serving/r2.ts';
import { runScript } from './serving/script.ts';
import { MAIN_CONFIG, wrangler } from './serving/wrangler.ts';

/** An isolate keeps every collection that it has been asked for, beside the model. */
const MAX_ENTRIES = 10_000;

interface DeployOptions extends BundleFlags {
  artifacts?: string;
  r2?: string;
  dryRun?: boolean;
}

/** Loading a model checks its files' hashes, so a damaged one is found before it replaces a sound one. */
async function loadEverything(artifacts?: string, r2?: string): Promise<void> {
  const host = await nodeHost({ artifacts });
  const engine = createEngine(r2 === undefined ? host : { ...host, read: withPacks(host.read, r2) });
  for (const { id } of await engine.models()) await engine.session({ model: id });
  let entries = 0;
  for (const name of await engine.collections()) entries += (await engine.collection(name)).entries.length;
  if (entries > MAX_ENTRIES) {
    throw new Error(`The collections have ${entries} entries, and a Worker takes ${MAX_ENTRIES}. Use "knowing serve".`);
  }
}

async function deploy({ dryRun, r2, ...options }: DeployOptions): Promise<void> {
  const artifacts = await artifactsToServe(options);
  const uploads = r2 === undefined ? [] : await uploadCommands(r2, MAIN_CONFIG);
  await loadEverything(artifacts, r2);
  if (!dryRun) for (const command of uploads) wrangler([...command, '--remote']);
  const flags = [...(artifacts ? ['--assets', resolve(artifacts)] : []), ...(dryRun ? ['--dry-run'] : [])];
  for (const config of [...companionConfigs(), MAIN_CONFIG]) wrangler(['deploy', '--config', config, ...flags]);
}

await runScript(
  new Command('npm run deploy --')
    .option('--artifacts <dir>', 'deploy the models in this folder')
    .addOption(glossaryOption())
    .addOption(collectionOption())
    .addOption(r2Option())
    .option('--dry-run', 'build both Workers and upload nothing; needs no account')
    .action(deploy),
);
