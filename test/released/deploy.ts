import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { experimental_readRawConfig as readRawConfig } from 'wrangler';

/** Runs `npm run deploy` against a stand-in, and gives wrangler's commands, each with its Worker's settings. */
export async function deploy(checkout, args, log) {
  await checkout.npmRun('deploy', args, { KNOWING_WRANGLER: join(import.meta.dirname, 'wrangler.mjs'), ACCOUNT: log });
  return readFileSync(log, 'utf8')
    .trim()
    .split('\n')
    .map((line) => {
      const { args, file, generated, name, env, assets } = JSON.parse(line);
      const written = generated ?? readRawConfig({ config: file }).rawConfig;
      const settings = { ...written, ...written.env?.[env] };
      return { args, assets, settings: { ...settings, name: name ?? settings.name } };
    });
}

const byName = (list = [], field) => Object.fromEntries(list.map((one) => [one[field], one]));

/** What an account, its callers and its owner's own settings hold on to, for each Worker that is deployed. */
export function workersOf(commands) {
  const deploys = commands.filter(({ args }) => args[0] === 'deploy');
  return Object.fromEntries(
    deploys.map(({ settings: { name, assets, vars, triggers, workers_dev, ...lists } }) => [
      name,
      {
        workers_dev,
        assets: { binding: assets.binding, run_worker_first: assets.run_worker_first },
        vars,
        triggers,
        services: byName(lists.services, 'binding'),
        databases: byName(lists.d1_databases, 'binding'),
        limiters: byName(lists.ratelimits, 'name'),
      },
    ]),
  );
}
