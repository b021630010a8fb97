import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { $ } from 'zx';
import { ROOT } from '../process/root.ts';

export const MAIN_CONFIG = join(ROOT, 'wrangler.toml');

/** The project's own wrangler, unless `KNOWING_WRANGLER` names a program to run in its place. */
function program(): string[] {
  const { KNOWING_WRANGLER } = process.env;
  return KNOWING_WRANGLER
    ? [KNOWING_WRANGLER]
    : [process.execPath, join(ROOT, 'node_modules/wrangler/bin/wrangler.js')];
}

const QUIET = { WRANGLER_SEND_METRICS: 'false', WRANGLER_HIDE_BANNER: 'true' };

/** Runs wrangler on the user's terminal, and throws when it fails. `input` is its standard input. */
export function wrangler(args: string[], input?: string): void {
  const [file, ...before] = program();
  const { status } = spawnSync(file, [...before, ...args], {
    input,
    stdio: [input === undefined ? 'inherit' : 'pipe', 'inherit', 'inherit'],
    env: { ...QUIET, ...process.env },
  });
  if (status !== 0) throw new Error(`"wrangler ${args.join(' ')}" failed.`);
}

/** Gives wrangler's standard output. Its input is closed, so that it asks nothing of a schedule. */
export async function unattendedWrangler(args: string[], variables: Record<string, string> = {}): Promise<string> {
  const env = { ...QUIET, ...process.env, ...variables };
  const run = $({ cwd: ROOT, env, stdio: ['ignore', 'pipe', 'pipe'], nothrow: true, quiet: true });
  const { ok, stdout, stderr } = await run`${program()} ${args}`;
  if (ok) return stdout;
  // With `--json`, it prints its errors to standard output.
  throw new Error(`"wrangler ${args.join(' ').split(' --')[0]}" failed: ${(stderr + stdout).trim()}`);
}
