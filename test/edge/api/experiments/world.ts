import { DatabaseSync } from 'node:sqlite';
import { declaredDatabase, migrate } from '../../../../build/cloudflare/database.ts';
import { makeKey } from '../../../../build/keys/key-file.ts';
import { experimentsSchema } from '../../../../edge/api/experiments/declaration.ts';
import { bearer } from '../http.ts';
import { inProcess } from '../in-process.ts';

export const [shop, other, owner] = await Promise.all([makeKey('shop'), makeKey('other'), makeKey('owner', true)]);
const { migrations } = declaredDatabase();

/** D1's interface on SQLite in memory. `before` is awaited ahead of every statement. */
export async function memoryDatabase() {
  const sqlite = new DatabaseSync(':memory:');
  const statement = (sql, values = []) => ({
    bind: (...bound) => statement(sql, bound),
    async all() {
      await database.before?.(sql);
      const results = sqlite.prepare(sql).all(...values);
      return { results, meta: sqlite.prepare('SELECT changes() AS changes').get() };
    },
  });
  const database = {
    prepare: statement,
    async batch(statements) {
      for (const one of statements) await one.all();
    },
    rows: (table) => sqlite.prepare(`SELECT * FROM ${table}`).all(),
  };
  await migrate(database, migrations);
  return database;
}

const MODELS = [
  { id: 'bert', language: 'en', token_cost: 1, encoder: 'aligned' },
  { id: 'albert', language: 'en', token_cost: 12, encoder: 'joint' },
  { id: 'zh', language: 'zh', token_cost: 1, encoder: 'bimpm' },
].map((model) => ({
  ...model,
  languages: [model.language],
  version: `${model.id}-1`,
  threshold: 0.5,
  max_tokens: 256,
}));

const tokensOf = (text) => text.split(' ').length + 2;

/** Each model says yes when a pair's texts name it. `before` is awaited ahead of every session. */
export function namingEngine() {
  const engine = {
    asked: [],
    models: async () => MODELS,
    countTokens: async (texts) => texts.map(tokensOf),
    async session({ model: id = 'bert' }) {
      engine.asked.push(id);
      await engine.before?.(id);
      const model = MODELS.find((one) => one.id === id);
      const judge = ({ text_a, text_b }) => {
        const paraphrase = `${text_a} ${text_b}`.split(' ').includes(id);
        const tokens = tokensOf(text_a) + tokensOf(text_b);
        const score = paraphrase ? 0.9 : 0.1;
        return { paraphrase, score, threshold: 0.5, model: id, version: model.version, tokens, warnings: [] };
      };
      return { model, threshold: 0.5, checkMany: async (pairs) => pairs.map(judge) };
    },
  };
  return engine;
}

export const ARMS = [{ model: 'bert' }, { model: 'albert' }];
export const PAIR = { text_a: 'bert albert', text_b: 'both say yes' };
export const pairs = (count, text_b = 'x') => Array.from({ length: count }, (_, i) => ({ text_a: `no${i}`, text_b }));

/** An edge with a database, which runs the experiment `test` when given its declaration. */
export async function world({ experiment, records, ...overrides } = {}) {
  const database = await memoryDatabase();
  const engine = namingEngine();
  const background = [];
  const settings = { records: { database, feedbackSample: 1, storeTexts: false, retentionDays: 30, ...records } };
  function declare(fields) {
    const declared = experimentsSchema.parse({ test: { arms: ARMS, ...fields } });
    settings.experiments = { declared, running: fields && declared[0] };
  }
  declare(experiment);
  const edge = inProcess({
    engine,
    settings,
    access: { keys: [shop.stored, other.stored, owner.stored] },
    waitUntil: (work) => background.push(work),
    ...overrides,
  });
  const settled = () => Promise.all(background.splice(0));
  return {
    ...edge,
    ...{ database, engine, settings, declare, settled },
    check: async (fields, init) => (await edge.send('/v1/paraphrase', { ...PAIR, ...fields }, init)).body,
    batch: async (fields, init) => (await edge.send('/v1/paraphrase/batch', fields, init)).body,
    label: (id, label, init) => edge.send('/v1/feedback', { id, label }, init),
    async report() {
      await settled();
      return (await edge.send('/v1/experiments/test', undefined, bearer(owner.key))).body;
    },
  };
}

/** A user whom the running experiment gives to that arm. */
export async function userOf(arm, experiment = {}) {
  const { check } = await world({ experiment });
  for (let i = 0; ; i++) if ((await check({ user: `u${i}` })).model === arm) return `u${i}`;
}
