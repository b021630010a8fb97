// Verified batches on the native runtime, beside transformers.js's cosine with entailment.
import { availableParallelism } from 'node:os';
import { inTurns, type Request, start } from './peers/contender.ts';
import { nativeVerifiers } from './peers/entries.ts';
import { dealer, textsOf } from './peers/workload.ts';

const BATCH = 256;
/** Enough work for the other cores to be taken up. */
const WARM_UP = 128;

/** The contenders take turns on the same pairs. The first is the peer, on one thread. */
export async function measureBatches({ artifacts }: { artifacts?: string }): Promise<object[]> {
  const deal = await dealer({ parade: Infinity, qqp: 1500, mrpc: Infinity });
  const score = (count: number): Request => ({ task: 'score', pairs: deal(count).map(textsOf) });
  const entries = await nativeVerifiers(artifacts, availableParallelism());
  const contenders = entries.map(start);
  try {
    await inTurns(contenders, [score(WARM_UP)]);
    const replies = (await inTurns(contenders, [score(BATCH)])).flat();
    const [wall, cpu] = (['ms', 'cpuMs'] as const).map((clock) =>
      replies.map((reply) => (1000 * BATCH) / (reply[clock] as number)),
    );
    return entries.map(({ name }, at) => ({
      contender: name,
      'pairs a second': wall[at],
      'times the peer': wall[at] / wall[0],
      'times the peer, by CPU time': cpu[at] / cpu[0],
      'peak MiB': replies[at].peakMiB,
    }));
  } finally {
    for (const contender of contenders) contender.stop();
  }
}
