// npm run deploy: deploys the Workers that hold a model, then the public one that is bound to them.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import { artifactsToServe } from '../edge/cli/bundle.ts';
import {
  type BundleFlags,
  byOption,
  collectionOption,
  faqOption,
  glossaryEncodingOption,
  glossaryOption,
} from '../edge/cli/bundle-flags.ts';
import { createEngine } from '../edge/core/engine.ts';
import { nodeHost } from '../edge/node/host.ts';
import { warmUp } from '../edge/origin/engine.ts';
import { readPointer } from '../edge/origin/releases.ts';
import { requireFewEntries } from './cloudflare/collections.ts';
import { migrationCommands } from './cloudflare/database.ts';
import { defineFlags } from './cloudflare/defines.ts';
import { modelWorkerConfigs } from './cloudflare/model-workers.ts';
import { r2Option, uploadCommands, withPacks } from './cloudflare/r2.ts';
import { MAIN_CONFIG, wrangler } from './cloudflare/wrangler.ts';
import { assetsWithPlayground } from './playground/assets.ts';
import { runScript } from './process/script.ts';
import { CONFIG_FILE, readConfig } from './release/config.ts';
import { endRollout } from './release/edge.ts';
import { withLock } from './release/lock.ts';
import { openRelease } from './release/store.ts';
import { withUploads } from './release/uploads.ts';

interface DeployOptions extends BundleFlags {
  artifacts?: string;
  releases?: string;
  r2?: string;
  dryRun?: boolean;
}

/** Loading a model checks its files' hashes, so a damaged one is found before it replaces a sound one. */
async function loadEverything(artifacts?: string, r2?: string): Promise<void> {
  const host = await nodeHost({ artifacts });
  const engine = createEngine(r2 === undefined ? host : { ...host, read: withPacks(host.read, r2) });
  await warmUp(engine);
  await requireFewEntries(engine);
}

/** The migrations come last, because the first deploy is what makes the database. */
function send(packs: string[][], deploys: string[][], dryRun = false): void {
  const commands = dryRun
    ? deploys.map((command) => [...command, '--dry-run'])
    : [...packs.map((command) => [...command, '--remote']), ...deploys, ...migrationCommands()];
  for (const command of commands) wrangler(command);
}

async function deployArtifacts({ dryRun, r2, ...options }: DeployOptions): Promise<void> {
  const artifacts = await artifactsToServe(options);
  const packs = r2 === undefined ? [] : await uploadCommands(r2, MAIN_CONFIG);
  await loadEverything(artifacts, r2);
  const assets = artifacts ? ['--assets', resolve(artifacts)] : [];
  const served = await assetsWithPlayground(artifacts);
  const defines = defineFlags(served);
  const modelWorkers = modelWorkerConfigs().map((config) => ['deploy', '--config', config, ...assets, ...defines]);
  const main = ['deploy', '--config', MAIN_CONFIG, '--assets', served, ...defines];
  send(packs, [...modelWorkers, main], dryRun);
}

async function deployRelease(
  releases: string,
  { dryRun, glossary, collection, faq, r2 }: DeployOptions,
): Promise<void> {
  if (!(await readPointer(releases))) throw new Error(`Nothing is published in ${releases}. Run "npm run release".`);
  if ((glossary ?? collection ?? faq ?? r2) !== undefined) {
    const cure = 'Name them in release.config.json, or deploy another folder with --artifacts.';
    throw new Error(`The live release of ${releases} brings its own glossary, collections and packs. ${cure}`);
  }
  await withLock(releases, async () => {
    const release = await openRelease(releases, (await readPointer(releases))?.release as string);
    await loadEverything(release.folder);
    console.error(`Deploying release ${release.id}.`);
    await withUploads(releases, release, async ({ packs, modelWorkers, config }) =>
      send(packs, [...modelWorkers, ['deploy', '--config', config]], dryRun),
    );
    if (!dryRun) await endRollout(releases);
  });
}

/** Once releases go to the edge, a deploy for a changed setting must not bring the shipped models back. */
async function releasesAtTheEdge(): Promise<string | undefined> {
  const config = existsSync(CONFIG_FILE) ? await readConfig(CONFIG_FILE) : undefined;
  return config?.edge && (await readPointer(config.releases)) ? config.releases : undefined;
}

async function deploy(options: DeployOptions): Promise<void> {
  const releases = options.artifacts === undefined ? (options.releases ?? (await releasesAtTheEdge())) : undefined;
  return releases === undefined ? deployArtifacts(options) : deployRelease(resolve(releases), options);
}

await runScript(
  new Command('npm run deploy --')
    .option('--artifacts <dir>', 'deploy the models in this folder')
    .addOption(new Option('--releases <dir>', 'deploy the live release of this folder').conflicts('artifacts'))
    .addOption(glossaryOption())
    .addOption(glossaryEncodingOption())
    .addOption(collectionOption())
    .addOption(faqOption())
    .addOption(byOption())
    .addOption(r2Option())
    .option('--dry-run', 'build the Workers and upload nothing; needs no account')
    .action(deploy),
);
