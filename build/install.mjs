// node build/install.mjs [FOLDER...] [--then SCRIPT [ARGUMENT...]]
//
// Installs the locked dependencies when they are missing or out of date: the root's, and those of each folder named.
// Then it compiles the kernel, and runs the script on the project's own Node. Plain JavaScript, because until then it
// has only the user's Node.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { buildKernel } from './kernel.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const node = join(root, 'node_modules/node/bin/node');
const packagesOf = (lockFile) => JSON.parse(readFileSync(lockFile, 'utf8')).packages;

function isInstalled(folder) {
  const record = join(folder, 'node_modules', '.package-lock.json');
  if (!existsSync(record)) return false;
  const installed = packagesOf(record);
  return Object.entries(packagesOf(join(folder, 'package-lock.json'))).every(([path, locked]) =>
    installed[path] ? installed[path].version === locked.version : path === '' || locked.optional,
  );
}

function install(folder, ...flags) {
  if (isInstalled(folder)) return;
  console.error(`Installing dependencies in ${folder}`);
  // The tools that ask for a newer Node than the user's will run on the project's own.
  const { status } = spawnSync(['npm ci --include=dev --no-engine-strict', ...flags].join(' '), {
    cwd: folder,
    shell: true,
    stdio: ['ignore', 2, 2],
    env: { ONNXRUNTIME_NODE_INSTALL: 'skip', ...process.env },
  });
  if (status !== 0) process.exit(status ?? 1);
}

/** npm has started us on the project's Node, unless that was installed only a moment ago. */
async function run(script, args) {
  if (packagesOf(join(root, 'package-lock.json'))['node_modules/node'].version === process.versions.node) {
    process.argv = [process.execPath, script, ...args];
    return import(pathToFileURL(script));
  }
  const child = spawn(node, [script, ...args], { stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
  child.on('exit', (status) => process.exit(status ?? 1));
}

const args = process.argv.slice(2);
const [, script, ...scriptArgs] = args.includes('--then') ? args.splice(args.indexOf('--then')) : [];
install(root);
// Only the root has install scripts that we want: TensorFlow's downloads a library, which `setup:native` does.
for (const name of args) install(join(root, name), '--ignore-scripts');
await buildKernel();
if (!existsSync(join(root, 'dist/language-table.js')))
  spawnSync(node, [join(root, 'build/language-table.ts')], { stdio: 'inherit' });
if (script) await run(join(root, script), scriptArgs);
