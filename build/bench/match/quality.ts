import { createEngine } from '../../../edge/core/engine.ts';
import { createCollection } from '../../../edge/core/tasks/collection.ts';
import { exactIndex } from '../../../edge/core/tasks/neighbours.ts';
import { nodeHost } from '../../../edge/node/host.ts';
import type { IntentText } from '../../../training/data/intents.ts';
import type { Queries, Task } from './task.ts';

/** A method's best entry for a text. */
type Finder = (text: string) => Promise<{ index: number; score: number } | undefined>;
type Outcomes = Record<keyof Queries, { score: number; right: boolean }[]>;

interface Figures {
  threshold: number;
  /** Shares of the queries whose intent is in the list. The rest got no match. */
  rightIntent: number;
  wrongIntent: number;
  /** The share of the queries whose intent was left out. */
  noMatch: number;
}

async function outcomesOf(find: Finder, list: IntentText[], queries: Queries): Promise<Outcomes> {
  const outcomes: Outcomes = { listed: [], leftOut: [] };
  for (const kind of ['listed', 'leftOut'] as const) {
    for (const { text, intent } of queries[kind]) {
      const best = await find(text);
      outcomes[kind].push({
        score: best?.score ?? -1,
        right: best !== undefined && list[best.index].intent === intent,
      });
    }
  }
  return outcomes;
}

function figuresAt({ listed, leftOut }: Outcomes, threshold: number): Figures {
  const matched = listed.filter(({ score }) => score >= threshold);
  return {
    threshold,
    rightIntent: matched.filter(({ right }) => right).length / listed.length,
    wrongIntent: matched.filter(({ right }) => !right).length / listed.length,
    noMatch: leftOut.filter(({ score }) => score < threshold).length / leftOut.length,
  };
}

/** The threshold, in hundredths, with the best mean of right intents and right refusals. */
function bestThreshold(outcomes: Outcomes): number {
  const all = Array.from({ length: 100 }, (_, step) => figuresAt(outcomes, step / 100));
  return all.sort((a, b) => b.rightIntent + b.noMatch - a.rightIntent - a.noMatch)[0].threshold;
}

/** A match, with and without the verifier, beside the nearest entry by the cosine of the same model's vectors. */
export async function measureQuality({ list, validation, test }: Task, artifacts?: string): Promise<object> {
  const engine = createEngine(await nodeHost({ artifacts, threads: 1 }));
  const session = await engine.session();
  const texts = list.map(({ text }) => text);
  const collection = createCollection(engine.session, texts);
  const index = exactIndex();
  for (const [id, vector] of (await session.embed(texts)).entries()) index.add(id, vector);
  const finders: Record<string, Finder> = {
    match: async (text) => (await collection.match(text, { threshold: 0 })).matches[0],
    unverified: async (text) => (await collection.match(text, { threshold: 0, verify: false })).matches[0],
    async cosine(text) {
      const [{ id, cosine }] = index.nearest((await session.embed([text]))[0], 1);
      return { index: id, score: cosine };
    },
  };
  const methods: Record<string, object> = {};
  for (const [name, find] of Object.entries(finders)) {
    const chosen = bestThreshold(await outcomesOf(find, list, validation));
    const outcomes = await outcomesOf(find, list, test);
    const byDefault = name === 'cosine' ? undefined : figuresAt(outcomes, session.threshold);
    methods[name] = { byDefault, chosen: figuresAt(outcomes, chosen) };
  }
  const queries = { listed: test.listed.length, leftOut: test.leftOut.length };
  return { version: session.model.version, entries: list.length, queries, ...methods };
}
