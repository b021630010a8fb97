import { createEngine } from '../../edge/core/engine.ts';
import { MAX_CHARACTERS } from '../../edge/core/text/clean.ts';
import type { Pair } from '../../edge/core/types.ts';
import { createClient } from '../../edge/library/client.ts';
import { nodeHost } from '../../edge/node/host.ts';
import { loadMix } from '../../training/recipes/mix.ts';
import type { CheckBenchOptions, Timing } from './check.ts';

const THINGS = ['发票', '包裹', '笔记本电脑', '预约', '合同', '处方', '订单'];
const PLACES = ['上海', '成都', '西安', '广州', '哈尔滨'];

/** No text comes twice, so no cache can flatter the figure. */
function sampleChinesePairs(count: number): Pair[] {
  return Array.from({ length: count }, (_, n) => {
    const thing = `${PLACES[n % PLACES.length]}的${n}号${THINGS[n % THINGS.length]}`;
    return { text_a: `请问如何取消${thing}？`, text_b: `${thing}我不想要了，怎么办` };
  });
}

async function chinesePairs(count: number): Promise<Pair[]> {
  const sets = await loadMix({ bq: count }, 'validation').catch(() => undefined);
  return sets?.get('bq') ?? sampleChinesePairs(count);
}

/**
 * Times warm Chinese checks beside unverified English ones, in turns on one WASM thread. The Chinese pairs are BQ's
 * where it is at hand. `ratio` is to the English time.
 */
export async function measureChinese({
  pairs,
  warmUp,
  artifacts,
}: CheckBenchOptions): Promise<(Timing | { name: string })[]> {
  const engine = createEngine(await nodeHost({ runtime: 'wasm', artifacts }));
  if (!(await engine.models()).some(({ language }) => language === 'zh'))
    return [{ name: 'The artifacts hold no Chinese model. Train one, and name its folder with --artifacts.' }];

  const english = [...warmUp, ...pairs];
  const contenders = { 'English, verify: false': english, Chinese: await chinesePairs(english.length) };
  const times = Object.keys(contenders).map((): number[] => []);
  for (const turn of english.keys()) {
    for (const [contender, own] of Object.values(contenders).entries()) {
      const started = performance.now();
      await (await engine.session({ verify: false })).checkMany([own[turn]]);
      if (turn >= warmUp.length) times[contender].push(performance.now() - started);
    }
  }
  const means = times.map((values) => values.reduce((sum, value) => sum + value) / values.length);
  return Object.keys(contenders).map((name, contender) => ({
    name,
    meanMs: means[contender],
    medianMs: times[contender].toSorted((x, y) => x - y)[pairs.length >> 1],
    ratio: means[contender] / means[0],
  }));
}

/** For the measure of memory: the default Chinese model's cold load, a full batch and the longest input. */
export async function exerciseChinese(url: string): Promise<void> {
  const client = createClient({ url, retries: 0 });
  if (!(await client.models()).some(({ language }) => language === 'zh')) return;
  const prose = sampleChinesePairs(3000)
    .map(({ text_a }) => text_a)
    .join('');
  await client.check('如何重置密码', '密码怎么重置');
  await client.checkMany(sampleChinesePairs(80));
  for (const first of [1, 2, 3]) await client.check(prose.slice(0, MAX_CHARACTERS), prose.slice(first, MAX_CHARACTERS));
}
