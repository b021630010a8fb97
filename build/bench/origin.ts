import type { Pair } from '../../edge/core/types.ts';
import { createClient } from '../../edge/library/client.ts';
import { spawnOrigin } from '../local/origin.ts';
import { samplePairs } from './sample-pairs.ts';

export interface OriginThroughput {
  /** Pairs a second when they come in batch requests, one after another. */
  batch: number;
  /** Pairs a second when each comes alone, over `connections` at once. */
  singles: number;
  /** `singles / batch`. */
  ratio: number;
  connections: number;
  pairs: number;
}

export interface OriginBenchOptions {
  /** Defaults to 256 made-up pairs of everyday length. */
  pairs?: readonly Pair[];
  artifacts?: string;
}

const CONNECTIONS = 64;
const ROUNDS = 2;

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

/** How much of its batch throughput the origin keeps under concurrent single checks, over HTTP on loopback. */
export async function measureOriginThroughput(options: OriginBenchOptions = {}): Promise<OriginThroughput> {
  const { pairs = samplePairs(256), artifacts } = options;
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
    await checkSingly();
    const seconds = { batch: 0, singles: 0 };
    for (let round = 0; round < ROUNDS; round++) {
      seconds.batch += await secondsOf(() => client.checkMany(pairs));
      seconds.singles += await secondsOf(checkSingly);
    }
    const [batch, singles] = [seconds.batch, seconds.singles].map((total) => (ROUNDS * pairs.length) / total);
    return { batch, singles, ratio: singles / batch, connections: CONNECTIONS, pairs: pairs.length };
  } finally {
    await origin.stop();
  }
}
