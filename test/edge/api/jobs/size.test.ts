import { expect, test } from 'vitest';
import { sizeOf } from '../../../../edge/api/jobs/size.ts';
import { namingEngine, pairs } from '../experiments/world.ts';
import { expectProblem } from '../http.ts';
import { inProcess } from '../in-process.ts';

const ranking = (model, maxTokens = 2000) =>
  sizeOf(namingEngine(), { query: 'a b c', items: [['d'], ['e']], options: { model } }, maxTokens);

test("a job costs its model's work, and a joint encoder reads the query with every document", async () => {
  expect(await ranking('bert')).toMatchObject({ tokens: 11, cost: 11 * 5, limit: 2000 });
  expect(await ranking('albert')).toMatchObject({ tokens: 16, cost: 16 * 16, limit: 625 });
  expect(await ranking('zh')).toMatchObject({ tokens: 11, cost: 11, limit: 2000 });
  expect([(await ranking('albert', 600)).limit, (await ranking('albert', Infinity)).limit]).toEqual([512, Infinity]);
});

test("a refusal names the model's own limit, and what fits does", async () => {
  const { send } = inProcess({ engine: namingEngine() });
  const batch = (count) => send('/v1/paraphrase/batch', { pairs: pairs(count), model: 'albert' });
  const refusal = await batch(200);
  expectProblem(refusal, 413, 'too_large', /more than 625 tokens.*for that model/);
  expect((await batch(refusal.body.fits)).status).toBe(200);
});

test("a job's script or version picks its model, and with it where it runs", async () => {
  const chinese = { text_a: '今天下雨', text_b: '今天有雨' };
  const { send } = inProcess({ engine: namingEngine() });
  expect((await send('/v1/paraphrase/batch', { pairs: [chinese] })).body.model).toBe('zh');
  expect((await send('/v1/paraphrase', { ...pairs(1)[0], version: 'albert-1' })).body.model).toBe('albert');
  const apart = inProcess({ engine: namingEngine(), routing: { originModels: ['zh'] } });
  const mixed = await apart.send('/v1/paraphrase/batch', { pairs: [...pairs(1), chinese] });
  expectProblem(mixed, 422, 'unknown_model', /zh runs only on the origin/);
});
