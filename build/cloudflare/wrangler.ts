import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from '../process/root.ts';

export const MAIN_CONFIG = join(ROOT, 'wrangler.toml');
export const VERIFIER_CONFIG = join(ROOT, 'wrangler.verifier.toml');

/** The project's own wrangler, unless `KNOWING_WRANGLER` names a program to run in its place. */
export function wranglerCommand(args: string[]): { program: string; args: string[]; env: NodeJS.ProcessEnv } {
  const env = { WRANGLER_SEND_METRICS: 'false', WRANGLER_HIDE_BANNER: 'true', ...process.env };
  const program = process.env.KNOWING_WRANGLER;
  if (program) return { program, args, env };
  return { program: process.execPath, args: [join(ROOT, 'node_modules/wrangler/bin/wrangler.js'), ...args], env };
}

/** Runs wrangler on the user's terminal, and throws when it fails. `input` is its standard input. */
export function wrangler(args: string[], input?: string): void {
  const command = wranglerCommand(args);
  const { status } = spawnSync(command.program, command.args, {
    input,
    stdio: [input === undefined ? 'inherit' : 'pipe', 'inherit', 'inherit'],
    env: command.env,
  });
  if (status !== 0) throw new Error(`"wrangler ${args.join(' ')}" failed.`);
}
