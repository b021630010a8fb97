import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { PACKAGE_ARTIFACTS } from '../../../edge/node/host.ts';

const MAIN = fileURLToPath(new URL('../../../edge/cli/main.ts', import.meta.url));

export const start = (args: string[], env = {}) =>
  spawn(process.execPath, [MAIN, ...args], { env: { ...process.env, KNOWING_API_KEY: undefined, ...env } });

const { terms } = JSON.parse(readFileSync(join(PACKAGE_ARTIFACTS, 'models/knowing-bert/manifest.json'), 'utf8'));

export const researchNote = (id) => `note: ${id} is for research only. Its terms do not allow commercial use.\n`;

/** All that a run of the default model says on standard error when nothing is wrong. */
export const QUIET = terms.commercial ? '' : researchNote('knowing-bert');

/** Runs `knowing` to its end. */
export async function knowing(args: string[], { input = '', env = {} } = {}) {
  const child = start(args, env);
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { stdout, stderr, status };
}

export const jsonLines = (output: string) =>
  output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Runs a line of bash in a folder, for what only a shell sets up: redirections, pipes and limits. */
export function shell(line: string, cwd: string) {
  const script = `knowing() { "$NODE" "$MAIN" "$@"; }; ${line}`;
  const env = { ...process.env, NODE: process.execPath, MAIN };
  return spawnSync('bash', ['-c', script], { cwd, env, encoding: 'utf8' });
}
