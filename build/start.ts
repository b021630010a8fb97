// npm start: serves the Workers in workerd on this machine, and with --origin an origin behind them.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { Command, InvalidArgumentError } from 'commander';
import { formatKeys } from '../edge/api/access/keys.ts';
import { artifactsToServe } from '../edge/cli/bundle.ts';
import { type BundleFlags, byOption, collectionOption, faqOption, glossaryOption } from '../edge/cli/bundle-flags.ts';
import { portOption } from '../edge/cli/serve.ts';
import { readText } from '../edge/node/inputs.ts';
import { startOrigin } from '../edge/origin/server.ts';
import { stopRequested } from '../edge/origin/stop.ts';
import { r2Option } from './cloudflare/r2.ts';
import { KEY_FILE, readKeyFile } from './keys/key-file.ts';
import { LOCAL_STATE } from './local/state.ts';
import { startWorkers } from './local/workerd.ts';
import { buildPlayground } from './playground/bundle.ts';
import { ROOT } from './process/root.ts';
import { runScript } from './process/script.ts';

type Vars = Record<string, string>;

interface StartOptions extends BundleFlags {
  port: number;
  artifacts?: string;
  r2?: string;
  origin?: boolean;
  keys?: string;
  state?: string;
  var?: Vars;
  log?: boolean;
}

function addVar(setting: string, vars: Vars = {}): Vars {
  const [, name, value] = setting.match(/^(\w+)[=:](.*)$/s) ?? [];
  if (!name) throw new InvalidArgumentError('Give it as NAME=VALUE.');
  return { ...vars, [name]: value };
}

/** The settings in .dev.vars, and the keys. */
async function savedVars(keyFile?: string): Promise<Vars> {
  if (keyFile !== undefined && !existsSync(keyFile))
    throw new Error(`${keyFile} does not exist. Make it with "npm run keys".`);
  const path = join(ROOT, '.dev.vars');
  const vars = existsSync(path) ? (parseEnv(await readText(path)) as Vars) : {};
  const keys = await readKeyFile(keyFile ?? KEY_FILE);
  return keys.length > 0 ? { ...vars, API_KEYS: formatKeys(keys) } : vars;
}

/** Starts an origin in this process, and gives the settings that route to it. */
async function localOrigin(artifacts: string | undefined, onLog: (line: string) => void): Promise<Vars> {
  const secret = randomUUID();
  const log = (entry: object): void => onLog(JSON.stringify(entry));
  const { url, device } = await startOrigin({ host: '127.0.0.1', port: 0, secret, artifacts, log });
  console.error(`Large requests go to an origin at ${url} (${device.name}).`);
  return { ORIGIN_URL: url, ORIGIN_SECRET: secret };
}

async function start(options: StartOptions): Promise<void> {
  const { port, r2, state = LOCAL_STATE } = options;
  await buildPlayground();
  const artifacts = await artifactsToServe(options);
  const onLog = (line: string): void => {
    if (options.log || /^{"level":"(warn|error)"/.test(line)) console.log(line);
  };
  const vars = {
    // Only this machine can call, so its owner needs no key to try the origin.
    ...(options.origin && { ORIGIN_ALLOW_ANONYMOUS: 'true' }),
    ...(await savedVars(options.keys)),
    ...(options.origin && (await localOrigin(artifacts, onLog))),
    ...options.var,
  };
  const { url, stop } = await startWorkers({ port, artifacts, r2, state, vars, onLog });
  // Only now, to replace Miniflare's listeners, which exit with an error code and without waiting for workerd.
  const stopping = stopRequested(['SIGINT', 'SIGTERM', 'SIGHUP']);
  console.log(`Knowing is at ${url}, with its reference at ${url}/docs. Ctrl+C stops it.`);
  await stopping;
  await stop();
  process.exit(0);
}

await runScript(
  new Command('npm start --')
    .addOption(portOption(8787))
    .option('--artifacts <dir>', 'serve the models in this folder')
    .addOption(glossaryOption())
    .addOption(collectionOption())
    .addOption(faqOption())
    .addOption(byOption())
    .addOption(r2Option().conflicts('origin'))
    .option('--origin', 'start an origin too, and route large requests to it')
    .option('--keys <file>', 'the file that "npm run keys" wrote (default: keys.json)')
    .option('--state <dir>', 'where the local database is kept (default: .wrangler/state)')
    .option('--var <NAME=VALUE>', 'replace a setting of wrangler.toml; may be repeated', addVar)
    .option('--log', 'print a JSON line for every request, and not only for failures')
    .action(start),
);
