// A fresh clone in small, with stand-ins for npm and the kernel's compiler.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../scratch.ts';

const scratch = scratchFolder();

const NPM = `#!/bin/sh
echo "$(basename "$PWD") $*" >> "$LOG"
[ -z "$OFFLINE" ] || exit 7
mkdir -p node_modules/node/bin && cp package-lock.json node_modules/.package-lock.json
printf '#!/bin/sh\\nOWN_NODE=1 exec "%s" "$@"' "${process.execPath}" > node_modules/node/bin/node
chmod +x node_modules/node/bin/node`;

const SCRIPT = `process.on('SIGTERM', () => process.exit(6));
console.log(JSON.stringify({ args: process.argv.slice(2), isOwnNode: 'OWN_NODE' in process.env }));
if (process.argv[2] === 'wait') setInterval(() => {}, 1000);
else process.exitCode = 5;`;

function freshClone(nodeVersion) {
  const root = join(mkdtempSync(join(scratch, 'clone-')), 'root');
  for (const folder of ['bin', 'dist', 'training']) mkdirSync(join(root, folder), { recursive: true });
  cpSync('build/install.mjs', join(root, 'build/install.mjs'));
  writeFileSync(join(root, 'build/kernel.mjs'), 'export const buildKernel = () => {};');
  writeFileSync(join(root, 'dist/language-table.js'), '');
  writeFileSync(join(root, 'bin/npm'), NPM, { mode: 0o755 });
  writeFileSync(join(root, 'build/script.mjs'), SCRIPT);
  function lock(folder, packages) {
    const all = { '': {}, 'node_modules/node': { version: nodeVersion }, ...packages };
    writeFileSync(join(root, folder, 'package-lock.json'), JSON.stringify({ packages: all }));
  }
  for (const folder of ['.', 'training']) lock(folder);
  const log = join(root, 'log');
  const env = { ...process.env, LOG: log, PATH: join(root, 'bin') + delimiter + process.env.PATH };
  const command = (args) => [join(root, 'build/install.mjs'), ...args.split(' ')];
  return {
    lock,
    installs: () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []),
    run: (args, more) => spawnSync(process.execPath, command(args), { env: { ...env, ...more }, encoding: 'utf8' }),
    start: (args) => spawn(process.execPath, command(args), { env }),
  };
}

test.each([
  ["the user's Node", '99.0.0', true],
  ["the project's Node", process.versions.node, false],
])('from %s it installs once, and gives the script its arguments and its exit status', (_, version, isOwnNode) => {
  const { run, installs } = freshClone(version);
  for (const _ of [1, 2]) {
    const { status, stdout } = run('training --then build/script.mjs --help --then x');
    expect([status, JSON.parse(stdout)]).toEqual([5, { args: ['--help', '--then', 'x'], isOwnNode }]);
  }
  expect(installs()).toEqual([
    'root ci --include=dev --no-engine-strict',
    'training ci --include=dev --no-engine-strict --ignore-scripts',
  ]);
});

test('an optional package may be missing, but not out of date', () => {
  const { run, lock, installs } = freshClone('99.0.0');
  const locking = (name, version) => {
    lock('.', { [`node_modules/${name}`]: { version, optional: true } });
    run('--then build/script.mjs');
    return installs().length;
  };
  expect([locking('a', '1.0.0'), locking('b', '1.0.0'), locking('a', '2.0.0')]).toEqual([1, 1, 2]);
});

test('the script does not run when the install fails', () => {
  expect(freshClone('99.0.0').run('--then build/script.mjs', { OFFLINE: '1' })).toMatchObject({
    status: 7,
    stdout: '',
  });
});

test('a signal reaches the script on the Node that was just installed', async () => {
  const child = freshClone('99.0.0').start('--then build/script.mjs wait');
  onTestFinished(() => child.kill());
  await once(child.stdout, 'data');
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([6, null]);
});
