import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export const MAIN_CONFIG = join(ROOT, 'wrangler.toml');
export const VERIFIER_CONFIG = join(ROOT, 'wrangler.verifier.toml');

/** Runs wrangler on the user's terminal, and throws when it fails. `input` is its standard input. */
export function wrangler(args: string[], input?: string): void {
  const { status } = spawnSync(process.execPath, [join(ROOT, 'node_modules/wrangler/bin/wrangler.js'), ...args], {
    input,
    stdio: [input === undefined ? 'inherit' : 'pipe', 'inherit', 'inherit'],
    env: { WRANGLER_SEND_METRICS: 'false', WRANGLER_HIDE_BANNER: 'true', ...process.env },
  });
  if (status !== 0) throw new Error(`"wrangler ${args.join(' ')}" failed.`);
}
