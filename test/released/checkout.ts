// A built checkout as its users reach it: the package's exports, the command and the npm scripts.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { text } from 'node:stream/consumers';

export const ROOT = join(import.meta.dirname, '../..');

export const fixture = (...names) => join(import.meta.dirname, 'fixtures', ...names);

/** For whatever the product may write to. */
export function copyOfFixture(name, folder) {
  const copy = join(folder, basename(name));
  cpSync(fixture(name), copy, { recursive: true });
  return copy;
}

/** A bundle or a release is a copy of format-1, so its fixture keeps only the files that differ. */
export function complete(artifacts) {
  cpSync(fixture('format-1'), artifacts, { recursive: true, force: false });
  return artifacts;
}

/** Gives the output of a process that must succeed. */
export async function outputOf(child) {
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  if (status !== 0) throw new Error(`"${child.spawnargs.join(' ')}" ended with ${status}:\n${stdout}${stderr}`);
  return stdout;
}

/** Waits until a server prints its address. It leads a group of processes, because npm passes no signal on. */
function serving(child) {
  const closed = once(child, 'close');
  const stop = async () => process.kill(-child.pid, 'SIGTERM') && void (await closed);
  let output = '';
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        output += chunk;
        const [url] = output.match(/http:\/\/127\.0\.0\.1:\d+(?=\D)/) ?? [];
        if (url) resolve({ url, stop });
      });
    }
    closed.then(() => reject(new Error(`The server ended:\n${output}`)));
  });
}

export function openCheckout(root = ROOT) {
  const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  // Dozens of short processes would each compile the same modules.
  const NODE_COMPILE_CACHE = join(root, '.cache/compiled');
  const start = (program, args, { env, ...options } = {}) =>
    spawn(program, args, {
      cwd: root,
      stdio: ['ignore', 'pipe', 'pipe'],
      env: { ...process.env, KNOWING_API_KEY: undefined, ORIGIN_SECRET: undefined, NODE_COMPILE_CACHE, ...env },
      ...options,
    });
  const command = (args, options) => start(process.execPath, [join(root, manifest.bin.knowing), ...args], options);
  const script = (name, args, options) => start('npm', ['run', '-s', name, '--', ...args], options);
  return {
    manifest,
    /** Resolves `knowing` and `knowing/…` through the package's `exports`. */
    require: createRequire(join(root, 'package.json')),
    knowing: (args) => outputOf(command(args)),
    npmRun: (name, args, env) => outputOf(script(name, args, { env })),
    startOrigin: (args) => serving(command(['serve', '--port', '0', ...args], { detached: true })),
    startWorkers: (args) => serving(script('start', ['--port', '0', ...args], { detached: true })),
  };
}
