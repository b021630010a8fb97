import { mean } from 'es-toolkit/math';
import { createClient } from '../../edge/library/client.ts';
import { spawnOrigin } from '../local/origin.ts';
import type { Workload } from './sample-pairs.ts';
import { timeInTurns } from './timing.ts';

const CONNECTIONS = 64;
const ROUNDS = 2;

/** The origin's pairs a second over HTTP on loopback: in batches, and each alone over many connections at once. */
export async function measureOriginThroughput({ pairs, artifacts }: Workload): Promise<object[]> {
  const origin = await spawnOrigin(artifacts ? ['--artifacts', artifacts] : []);
  try {
    const client = createClient({ url: origin.url, retries: 0 });
    function checkSingly(): Promise<unknown> {
      const remaining = pairs.values();
      const connection = async (): Promise<void> => {
        for (const { text_a, text_b } of remaining) await client.check(text_a, text_b);
      };
      return Promise.all(Array.from({ length: CONNECTIONS }, connection));
    }
    // The warm-up also fills the knowledge pack's caches, which would otherwise favour whichever way came second.
    const times = await timeInTurns({ batch: () => client.checkMany(pairs), checkSingly }, ROUNDS, 1);
    const [batch, singles] = times.map((ms) => (1000 * pairs.length) / mean(ms));
    return [{ batch, singles, ratio: singles / batch, connections: CONNECTIONS, pairs: pairs.length }];
  } finally {
    await origin.stop();
  }
}
