// npm run deploy: deploys the verifier's Worker, then the public one that is bound to it.
import { resolve } from 'node:path';
import { Command } from 'commander';
import { nodeHost } from '../edge/cli/host.ts';
import { createEngine } from '../edge/core/engine.ts';
import { runScript } from './serving/script.ts';
import { MAIN_CONFIG, VERIFIER_CONFIG, wrangler } from './serving/wrangler.ts';

interface DeployOptions {
  artifacts?: string;
  dryRun?: boolean;
}

/** Loading a model checks its files' hashes, so a damaged one is found before it replaces a sound one. */
async function loadEveryModel(artifacts?: string): Promise<void> {
  const engine = createEngine(await nodeHost({ artifacts }));
  for (const { id } of await engine.models()) await engine.session({ model: id });
}

async function deploy({ artifacts, dryRun }: DeployOptions): Promise<void> {
  await loadEveryModel(artifacts);
  const flags = [...(artifacts ? ['--assets', resolve(artifacts)] : []), ...(dryRun ? ['--dry-run'] : [])];
  for (const config of [VERIFIER_CONFIG, MAIN_CONFIG]) wrangler(['deploy', '--config', config, ...flags]);
}

await runScript(
  new Command('npm run deploy --')
    .option('--artifacts <dir>', 'deploy the models in this folder')
    .option('--dry-run', 'build both Workers and upload nothing; needs no account')
    .action(deploy),
);
