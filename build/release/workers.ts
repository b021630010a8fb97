// A release in workerd on this machine: its memory for the gate, and the smoke test.

import type { Engine, ModelInfo } from '../../edge/core/types.ts';
import { type Client, createClient } from '../../edge/library/client.ts';
import { nodeHost } from '../../edge/node/host.ts';
import { closableEngine, probePair, warmUp } from '../../edge/origin/engine.ts';
import { requireFewEntries } from '../cloudflare/collections.ts';
import { rawConfig } from '../cloudflare/model-workers.ts';
import { MAIN_CONFIG } from '../cloudflare/wrangler.ts';
import { startWorkers, type Workers } from '../local/workerd.ts';

/** Well above what rounding makes two runtimes differ by, and well below what a broken graph does. */
const SCORE_GAP = 0.1;

/** Whatever the owner's settings are, these Workers take any caller and ask no origin. */
const ALONE = { ALLOW_ANONYMOUS: 'true', ORIGIN_URL: '' };

/** The machine that trains may be a busy one, and that is no fault of the candidate's. */
const PATIENCE = { retries: 2, timeoutMs: 600_000 };

async function inWorkerd<T>(artifacts: string, use: (workers: Workers, client: Client) => Promise<T>): Promise<T> {
  const workers = await startWorkers({ artifacts, vars: ALONE, inspect: true });
  try {
    return await use(workers, createClient({ url: workers.url, ...PATIENCE }));
  } finally {
    await workers.stop();
  }
}

/** The models that only an origin runs. */
const originModels = (): string[] => String(rawConfig(MAIN_CONFIG).vars?.ORIGIN_MODELS ?? '').split(/[\s,]+/);

/** Two near-copies that fill a model's window, and share no start or end to be cut. */
function longPair(language: string): [string, string] {
  const prose = `${probePair(language).text_a} `.repeat(60);
  return [`1 ${prose} 2`, `3 ${prose} 4`];
}

/**
 * Each Worker's MiB with every model loaded and the longest input read: its WASM memory, which never shrinks, and its
 * heap after a collection. Garbage is left out, since it would make two runs of one model differ.
 */
export function measureMemory(artifacts: string): Promise<Record<string, number>> {
  return inWorkerd(artifacts, async ({ names, probes }, client) => {
    for (const { id, language } of await client.models()) await client.check(...longPair(language), { model: id });
    const samples = await Promise.all(probes.map((probe) => probe.settled()));
    return Object.fromEntries(names.map((name, at) => [name, Number(samples[at].totalMiB.toFixed(1))]));
  });
}

async function tryModel(client: Client, origin: Engine, { id: model, language }: ModelInfo): Promise<void> {
  const pair = probePair(language);
  const { text_a, text_b } = pair;
  const [{ score, version }] = await (await origin.session({ model })).checkMany([pair]);
  // The pinned version makes the Worker refuse if it holds any other.
  const options = { model, version };
  const answer = await client.check(text_a, text_b, { ...options, explain: true });
  if (!(Math.abs(answer.score - score) <= SCORE_GAP)) {
    throw new Error(`${model} scores a pair ${answer.score} in workerd and ${score} on Node.`);
  }
  const [swapped] = await client.checkMany([[text_b, text_a]], options);
  if (!(Math.abs(answer.score - swapped.score) <= 0.001)) throw new Error(`${model} scores a swapped pair otherwise.`);
  await client.rank(text_a, [text_b], options);
  await client.dedupe([text_a, text_b], options);
}

/** Loads a release as an origin would, and asks the Workers for each of its models and collections. */
export async function smokeTest(artifacts: string, isForEdge: boolean): Promise<void> {
  const { engine, close } = closableEngine(await nodeHost({ artifacts }));
  try {
    await warmUp(engine);
    if (isForEdge) await requireFewEntries(engine);
    const elsewhere = originModels();
    await inWorkerd(artifacts, async (_, client) => {
      // A model is not offered where wrangler.toml does not bind its Worker.
      for (const model of await client.models()) {
        if (!elsewhere.includes(model.id)) await tryModel(client, engine, model);
      }
      for (const name of await engine.collections()) {
        const { model, entries } = await engine.collection(name);
        if (!elsewhere.includes(model)) await client.collection(name).match(entries[0].text, { topN: 1 });
      }
    });
  } finally {
    await close();
  }
}
