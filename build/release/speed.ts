import type { Pair } from '../../edge/core/types.ts';
import { nodeHost } from '../../edge/node/host.ts';
import { closableEngine } from '../../edge/origin/engine.ts';

const ROUNDS = 3;

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * The CPU milliseconds of a check with each folder's model. The folders take turns on every pair, and each pair counts
 * for its best round, so that whatever else the machine does falls on both alike or on neither.
 */
export async function timeChecks(model: string, folders: string[], pairs: readonly Pair[]): Promise<number[]> {
  const hosts = await Promise.all(folders.map((artifacts) => nodeHost({ artifacts, threads: 1 })));
  const sides = hosts.map((host) => ({ ...closableEngine(host), best: pairs.map(() => Number.POSITIVE_INFINITY) }));
  try {
    for (let round = 0; round < ROUNDS; round++) {
      for (const [at, pair] of pairs.entries()) {
        for (const { engine, best } of sides) {
          // A session of its own, which has no encoding to reuse.
          const session = await engine.session({ model });
          const start = cpuMs();
          await session.checkMany([pair]);
          best[at] = Math.min(best[at], cpuMs() - start);
        }
      }
    }
    return sides.map(({ best }) => best.reduce((sum, ms) => sum + ms) / pairs.length);
  } finally {
    for (const { close } of sides) await close();
  }
}
