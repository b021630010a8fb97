// The Chinese recipes on a tiny model: pre-train, train, export, and serve beside the shipped English model.
import { mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { startWorkers, type Workers } from '../../../build/local/workerd.ts';
import type { BimpmManifest } from '../../../edge/core/artifacts/model.ts';
import { createEngine } from '../../../edge/core/engine.ts';
import type { Host } from '../../../edge/core/host.ts';
import { votedScore } from '../../../edge/core/models/bimpm/network.ts';
import { type Knowing, load } from '../../../edge/library/library.ts';
import { nodeHost, PACKAGE_ARTIFACTS } from '../../../edge/node/host.ts';
import { runBimpmRecipe } from '../../../training/pipeline/bimpm.ts';
import AWKWARD from '../../awkward-strings.json' with { type: 'json' };
import { scratchFolder } from '../../scratch.ts';
import { largestDifference } from '../numbers.ts';
import { questions, tinyRecipe, writeChineseData } from './world.ts';

const folder = scratchFolder();
const artifacts = join(folder, 'artifacts');
vi.stubEnv('KNOWING_DATA', writeChineseData(join(folder, 'data')));

const CHINESE = ['如何重置密码', '密码怎么重置'];
const ENGLISH = ['The shop is shut.', 'The store is closed.'];
const pairOf = ([text_a, text_b]) => ({ text_a, text_b });

let host: Host;
let single: BimpmManifest;
let knowing: Knowing;
const run = (name, more = {}) =>
  runBimpmRecipe(tinyRecipe(name), { out: artifacts, runs: join(folder, 'runs'), hostOf: async () => host }, more);

beforeAll(async () => {
  mkdirSync(join(artifacts, 'models'), { recursive: true });
  for (const path of ['models/knowing-bert', 'models/verifier', 'knowledge'])
    symlinkSync(join(PACKAGE_ARTIFACTS, path), join(artifacts, path), 'junction');
  writeFileSync(join(artifacts, 'manifest.json'), JSON.stringify({ format: 1, models: ['knowing-bert'] }));
  host = await nodeHost({ artifacts, threads: 1 });
  single = await run('bimpm-zh');
  knowing = await load({ artifacts, threads: 1, verify: false });
}, 600_000);

describe('training', () => {
  test('ELMo beats a unigram model, and BiMPM learns the pairs', () => {
    const { perplexity, unigramPerplexity } = single.training.elmo;
    expect(perplexity).toBeLessThan(0.7 * unigramPerplexity);
    expect(single.metrics['bq test'].auc).toBeGreaterThan(0.8);
    expect(single.metrics.int8.agreement).toBeGreaterThan(0.94);
  });

  test('the best run is exported, with its terms on its card', () => {
    const { runs } = single.training;
    expect(runs.map(({ optimizer }) => optimizer)).toEqual([undefined, 'adadelta', 'adadelta']);
    expect(runs.filter(({ exported }) => exported).map(({ f1 }) => f1)).toEqual([
      Math.max(...runs.map(({ f1 }) => f1)),
    ]);
    expect(single.terms).toMatchObject({ commercial: false, data: [{ name: 'bq' }, { name: 'questions' }] });
    const card = readFileSync(join(artifacts, 'models/bimpm-zh/README.md'), 'utf8');
    expect(card).toMatch(/one bank, and is for research only.*perplexity.*bq dev.*bq test.*afqmc dev/s);
  });

  test('the vote exports the same three runs, and says what most of them say', async () => {
    const vote = await run('bimpm-zh-vote', { elmo: join(folder, 'runs/elmo-zh.smoke/elmo.safetensors') });
    expect(vote.files['matcher0.0.bin']).toEqual(single.files['matcher0.0.bin']);
    expect(Object.keys(vote.graphs)).toHaveLength(7);
    const voters = Array(3).fill({ slope: 1, bias: 0 });
    expect([votedScore({ voters }, [9, -0.1, -0.2]) < 0.5, votedScore({ voters }, [0.1, -9, 0.2]) > 0.5]).toEqual([
      true,
      true,
    ]);
  });

  test('the original BiMPM needs no ELMo', async () => {
    const recipe = tinyRecipe('bimpm-zh-original');
    const { graphs, training } = await runBimpmRecipe(
      { ...recipe, pairs: 24 },
      { out: join(folder, 'original'), runs: join(folder, 'runs'), hostOf: async () => host },
    );
    expect([Object.keys(graphs), training.config.matchings.length]).toEqual([['encoder0', 'matcher0'], 4]);
  });
});

describe('routing', () => {
  test('each pair of a batch goes to the model of its script, unless one is named', async () => {
    const pairs = [ENGLISH, CHINESE, ['iPhone 15 怎么激活', '如何激活iPhone15'], ENGLISH];
    const verdicts = await knowing.checkMany(pairs);
    expect(verdicts.map(({ model }) => model)).toEqual(['knowing-bert', 'bimpm-zh', 'bimpm-zh', 'knowing-bert']);
    expect(verdicts[1]).toMatchObject({
      version: single.version,
      threshold: single.threshold,
      tokens: 6,
      warnings: [],
    });
    expect(await knowing.check(...CHINESE, { model: 'knowing-bert' })).toMatchObject({
      model: 'knowing-bert',
      warnings: expect.arrayContaining(['unsupported_script']),
    });
    await expect(knowing.checkMany([ENGLISH, CHINESE, ['好', ' ']])).rejects.toThrow(/pairs\[2\]\.text_b/);
  });

  test('a pinned version is answered by the model that has it, or not at all', async () => {
    expect((await knowing.check(...CHINESE, { version: single.version })).model).toBe('bimpm-zh');
    await expect(knowing.check(...CHINESE, { version: '00000000' })).rejects.toMatchObject({ code: 'unknown_version' });
  });

  test('rank, dedupe and match follow the script', async () => {
    const texts = ['Where is my order?', '我如何取消订单', '我如何取消訂單', 'Where is my order ?', '老人能否删除头像'];
    expect((await knowing.rank('我怎么取消订单', [texts[4], texts[1]]))[0]).toMatchObject({
      index: 1,
      model: 'bimpm-zh',
    });
    const { groups } = await knowing.dedupe(texts);
    expect(groups.map(({ keep, duplicates }) => [keep, ...duplicates.map(({ index }) => index)])).toEqual([
      [0, 3],
      [1, 2],
    ]);
    expect(await knowing.collection(texts).match(texts[4], { topN: 1 })).toMatchObject({
      model: 'bimpm-zh',
      matches: [{ index: 4 }],
    });
  });

  test('a host without Jieba serves English as before', async () => {
    const engine = createEngine({ ...host, segmenter: undefined });
    expect((await engine.models()).map(({ id }) => id)).toEqual(['knowing-bert']);
    expect((await (await engine.session({ verify: false })).checkMany([pairOf(CHINESE)]))[0].model).toBe(
      'knowing-bert',
    );
    await expect(engine.session({ model: 'bimpm-zh' })).rejects.toThrow(/needs Jieba/);
  });
});

describe("a score's promises", () => {
  const check = (a, b, options) => knowing.check(a, b, { model: 'bimpm-zh', ...options });
  const scoreOf = async (a, b, options) => (await check(a, b, options)).score;

  test('a swap, spaces, full-width forms, invisible and traditional characters change nothing', async () => {
    const score = await scoreOf('如何重置app密码2', '密码怎么重置');
    expect(await scoreOf('密码怎么重置', '如何重置app密码2')).toBe(score);
    expect(await scoreOf('\u3000如何重\u200b置ａｐｐ密码２ ', '密码怎么重置')).toBe(score);
    expect(await scoreOf('如何重置APP密碼2', '密碼怎麼重置')).toBeCloseTo(score, 5);
    expect([await scoreOf('密码？', ' 密码?'), await scoreOf('密码', '密碼')]).toEqual([1, 1]);
  });

  test('neither the other pairs nor the runtime change it', async () => {
    const pairs = questions(20).map((text, index) => [text.repeat(1 + (index % 4)), CHINESE[1].slice(index % 5)]);
    const together = (await knowing.checkMany(pairs)).map(({ score }) => score);
    const wasm = await load({ artifacts, runtime: 'wasm', model: 'bimpm-zh' });
    const alone = [];
    for (const pair of pairs) alone.push((await wasm.check(...pair)).score);
    expect(largestDifference(alone, together)).toBeLessThan(0.001);
  });

  test('any text is scored', async () => {
    const isProbability = ({ score }) => expect(score >= 0 && score <= 1).toBe(true);
    const visible = (text) => `密${text}`;
    const texts = [...Object.values(AWKWARD), '__proto__', 'constructor', '\ud83d', ' \u0301'].map(visible);
    (
      await knowing.checkMany(
        texts.map((text) => [text, '码']),
        { model: 'bimpm-zh' },
      )
    ).forEach(isProbability);
    const any = fc.string({ unit: 'binary' }).map(visible);
    await fc.assert(
      fc.asyncProperty(any, any, async (a, b) => void isProbability(await check(a, b))),
      { seed: 1, numRuns: 20 },
    );
  });

  test('what was not read is declared, and strict refuses a difference in it', async () => {
    const long = questions(200).join(',');
    const cut = await check(`${long}取消订单${long}`, `${long}修改密码${long}`);
    expect([cut.warnings, cut.tokens <= 256, cut.score < 1]).toEqual([['truncated'], true, true]);
    expect(await check('删除龘', '删除犇', { strict: true })).toMatchObject({
      score: 0,
      warnings: ['unknown_characters', 'literal_mismatch'],
    });
    expect(await scoreOf('删除龘', '删除犇')).toBeLessThan(1);
    for (const other of ['Сбросить пароль', 'Reset my password'])
      expect((await check(CHINESE[0], other)).warnings).toContain('unsupported_script');
    expect(await scoreOf('取消三个订单', '取消5个订单', { strict: true })).toBe(0);
  });

  test("a glossary's aliases are its terms", async () => {
    expect(await scoreOf('如何重置口令', '如何重置密码', { glossary: [{ term: '密码', aliases: ['口令'] }] })).toBe(1);
  });
});

describe('in workerd', () => {
  let workers: Workers;
  beforeAll(async () => {
    workers = await startWorkers({ artifacts });
  });
  afterAll(() => workers?.stop());

  async function post(path, body) {
    const headers = { 'Content-Type': 'application/json' };
    const response = await fetch(workers.url + path, { method: 'POST', headers, body: JSON.stringify(body) });
    return { status: response.status, ...(await response.json()) };
  }

  test('a missing file is a 503 that names it, until it is back', async () => {
    const path = join(artifacts, 'models/bimpm-zh/matcher0.0.bin');
    renameSync(path, `${path}.away`);
    const answer = await post('/v1/paraphrase', pairOf(CHINESE)).finally(() => renameSync(`${path}.away`, path));
    expect(answer).toMatchObject({ status: 503, detail: expect.stringContaining('matcher0.0.bin') });
    expect((await post('/v1/paraphrase', pairOf(CHINESE))).status).toBe(200);
  });

  test('the Chinese Worker gives what the library does, beside English in one batch', async () => {
    const { score, tokens } = await knowing.check(...CHINESE);
    const expected = { model: 'bimpm-zh', served_by: 'edge', score: expect.closeTo(score, 3), tokens };
    expect(await post('/v1/paraphrase', { ...pairOf(CHINESE), explain: true })).toMatchObject(expected);
    const { results } = await post('/v1/paraphrase/batch', { pairs: [ENGLISH, CHINESE].map(pairOf), verify: false });
    expect(results).toMatchObject([{ model: 'knowing-bert', paraphrase: true }, expected]);
  });

  test('it ranks and de-duplicates', async () => {
    const texts = ['我如何取消订单', '老人能否删除头像', '我如何取消訂單'];
    expect(await post('/v1/dedupe', { texts })).toMatchObject({
      model: 'bimpm-zh',
      groups: [{ keep: 0, duplicates: [{ index: 2 }] }],
    });
    const ranked = await post('/v2/rerank', { query: texts[1], documents: texts, top_n: 1 });
    expect(ranked).toMatchObject({ model: 'bimpm-zh', results: [{ index: 1 }] });
  });
});
