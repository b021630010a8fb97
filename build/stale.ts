import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';

/**
 * Removes from `compiled` each file and folder that `source` no longer has, which tsc leaves and npm would pack.
 * Emptying the folder instead would fail a server that runs from it. `others` are paths in it that tsc does not make.
 */
export async function removeStale(compiled: string, source: string, others: readonly string[]): Promise<void> {
  for (const entry of await readdir(compiled, { withFileTypes: true })) {
    const output = join(compiled, entry.name);
    const input = join(source, entry.name.replace(/\.(js|d\.ts)$/, '.ts'));
    if (others.includes(output)) continue;
    if (!existsSync(input)) await rm(output, { recursive: true, force: true });
    else if (entry.isDirectory()) await removeStale(output, input, others);
  }
}
