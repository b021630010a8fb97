import { setTimeout } from 'node:timers/promises';
import { chunk } from 'es-toolkit/array';
import { MAX_CHARACTERS } from '../../edge/core/text/clean.ts';
import type { Pair } from '../../edge/core/types.ts';
import { type Client, createClient } from '../../edge/library/client.ts';
import type { MemoryProbe, MemorySample } from '../local/memory-probe.ts';
import { startWorkers, type WorkersOptions } from '../local/workerd.ts';
import { sampleChinesePairs, samplePairs } from './sample-pairs.ts';

export interface WorkerMemory extends Omit<MemorySample, 'totalMiB'> {
  /** The Worker's name. The public one comes first. */
  worker: string;
  /** The highest sum of the heap, its array buffers and WASM memory. */
  peakMiB: number;
}

export interface MemoryOptions extends Pick<WorkersOptions, 'artifacts' | 'r2'> {
  /** Checked before the longest input, to fill the pack's caches. */
  pairs?: Pair[];
}

/** Few enough for the edge's limit on tokens, and enough to stay within its limit on requests. */
const PAIRS_A_REQUEST = 4;
const SAMPLE_MS = 10;
const ROUNDS = 3;

/** Two texts of the greatest length that agree closely enough to be verified, and share no start or end to be cut. */
function longestPair(): [string, string] {
  const prose = samplePairs(1000)
    .map(({ text_a }) => text_a)
    .join(' ');
  const text = (first: string, last: string): string =>
    `${first} ${prose}`.slice(0, MAX_CHARACTERS - last.length) + last;
  return [text('Hello.', ' Thanks'), text('Hi.', ' Cheers')];
}

/** A Chinese model's cold load, a full batch and the longest input. */
async function exerciseChinese(client: Client): Promise<void> {
  const prose = sampleChinesePairs(3000)
    .map(({ text_a }) => text_a)
    .join('');
  await client.check('如何重置密码', '密码怎么重置');
  for (const some of chunk(sampleChinesePairs(80), 40)) await client.checkMany(some);
  for (const first of [1, 2, 3]) await client.check(prose.slice(0, MAX_CHARACTERS), prose.slice(first, MAX_CHARACTERS));
}

async function coldLoadAndLongestInput(url: string, probes: MemoryProbe[], pairs: Pair[]): Promise<void> {
  const client = createClient({ url, explain: true, retries: 0 });
  const models = (await client.models()).filter(({ language }) => language === 'en').map(({ id }) => id);
  await Promise.all(models.map((model) => client.check('Turn on the alarm.', 'Switch the alarm on.', { model })));
  for (const { id: model, languages } of await client.models()) {
    if (languages.includes('zh')) await exerciseChinese(createClient({ url, model, retries: 0 }));
  }
  await Promise.all(probes.map((probe) => probe.offGrowth()));
  const unverified = createClient({ url, model: models[0], verify: false, retries: 0 });
  for (const some of chunk(pairs, PAIRS_A_REQUEST)) await unverified.checkMany(some);
  // More than once, since WASM memory never shrinks: a later request tokenizes on top of all that the first one took.
  for (let round = 0; round < ROUNDS; round++) {
    for (const model of models) {
      const { evidence } = await client.check(...longestPair(), { model });
      if (!evidence?.verifier) throw new Error(`${model} did not verify the longest input, so it was not measured.`);
    }
  }
}

/** Starts sampling, and gives a function that ends it and gives the highest sample. */
async function watchPeak(probe: MemoryProbe): Promise<() => Promise<MemorySample>> {
  let peak = await probe.sample();
  let isWatching = true;
  const note = (sample: MemorySample): void => {
    if (sample.totalMiB > peak.totalMiB) peak = sample;
  };
  await probe.onGrowth(note);
  const polling = (async () => {
    for (; isWatching; await setTimeout(SAMPLE_MS)) note(await probe.sample());
    note(await probe.sample());
  })();
  return async () => {
    isWatching = false;
    await polling;
    return peak;
  };
}

/** Each Worker's peak memory in workerd, over the cold load of every model at once and the longest input. */
export async function measureWorkerMemory({ pairs = [], ...options }: MemoryOptions = {}): Promise<WorkerMemory[]> {
  const workers = await startWorkers({ ...options, inspect: true });
  try {
    const watches = await Promise.all(workers.probes.map(watchPeak));
    const work = coldLoadAndLongestInput(workers.url, workers.probes, pairs);
    await Promise.allSettled([work]);
    const peaks = await Promise.all(watches.map((end) => end()));
    await work;
    return peaks.map(({ totalMiB, ...parts }, i) => ({ worker: workers.names[i], peakMiB: totalMiB, ...parts }));
  } finally {
    await workers.stop();
  }
}
