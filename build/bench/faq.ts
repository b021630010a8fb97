// An FAQ at its default threshold, beside the nearest entry by cosine at the threshold that is best on the test itself.
import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeBundle } from '../../edge/cli/bundle.ts';
import { createEngine } from '../../edge/core/engine.ts';
import { seededRandom, shuffled } from '../../edge/core/random.ts';
import { encodeFaq, faqSessionOptions, matchFaq } from '../../edge/core/tasks/faq.ts';
import type { Session } from '../../edge/core/types.ts';
import { type Answered, bestThreshold, sharesRight } from '../../edge/evaluation/intents.ts';
import { nodeHost } from '../../edge/node/host.ts';
import { type IntentSet, loadIntentSet } from '../../training/data/faqs.ts';
import { fitFaqWeights } from '../../training/fit/faq.ts';
import { startMeteredWorkers } from './workerd-cpu.ts';

const SEEDS = [1, 2, 3];
const LISTED_SHARE = 0.75;

const rowsOf = (set: IntentSet, intents: string[], most?: number): { text: string; intent: string }[] =>
  intents.flatMap((intent) => (set.get(intent) ?? []).slice(0, most).map((text) => ({ text, intent })));

/** The help desk is our own model-labelled set. It has about five messages an intent, and helped to fit the weights. */
async function splitsOf(name: string): Promise<IntentSet[]> {
  if (name !== 'help-desk') return [await loadIntentSet(name, 'train'), await loadIntentSet(name, 'test')];
  const all = [...(await loadIntentSet('intents', 'train'))];
  return [[0, 2], [2]].map((range) => new Map(all.map(([intent, texts]) => [intent, texts.slice(...range)])));
}

async function measure(session: Session, name: string, wordings: number, queries: number): Promise<object> {
  const [known, test] = await splitsOf(name);
  const [ours, nearest]: Answered[][] = [[], []];
  let threshold = 0;
  for (const random of SEEDS.map(seededRandom)) {
    const mixed = new Map(Array.from(known, ([intent, texts]) => [intent, shuffled(texts, random)]));
    const listed = shuffled([...known.keys()], random).slice(0, Math.round(LISTED_SHARE * known.size));
    const entries = rowsOf(mixed, listed, wordings);
    const faq = await encodeFaq(session, entries);
    for (const { text, intent } of shuffled(rowsOf(test, [...test.keys()]), random).slice(0, queries)) {
      const label = listed.includes(intent) ? intent : null;
      const result = await matchFaq(session, faq, text);
      ours.push({ label, ...result.suggestions[0] });
      threshold = result.threshold;
      const [query] = await session.embed([text]);
      const cosines = faq.entries.map(
        ({ vector, length }) => query.reduce((sum, x, at) => sum + x * vector[at], 0) / length,
      );
      const confidence = Math.max(...cosines);
      nearest.push({ label, intent: entries[cosines.indexOf(confidence)].intent, confidence });
    }
  }
  const percent = (share: number | null): number => Number((100 * Number(share)).toFixed(1));
  const { overall, covered, uncovered } = sharesRight(ours, threshold);
  const best = bestThreshold(nearest);
  return {
    set: name,
    wordings,
    'in scope': percent(covered),
    'out of scope': percent(uncovered),
    overall: percent(overall),
    cosine: percent(sharesRight(nearest, best).overall),
    "cosine's threshold": best,
  };
}

/** CPU time of workerd for a match in an FAQ of 1,540 wordings, and for a check of a message with its nearest. */
async function measureCost(artifacts?: string): Promise<object> {
  const [known, test] = await splitsOf('banking77');
  await using scratch = await mkdtempDisposable(join(tmpdir(), 'knowing-bench-'));
  const [file, bundle] = [join(scratch.path, 'faq.jsonl'), join(scratch.path, 'bundle')];
  await writeFile(
    file,
    rowsOf(known, [...known.keys()], 20)
      .map((row) => JSON.stringify(row))
      .join('\n'),
  );
  await writeBundle(bundle, { artifacts, faq: new Map([['bank', file]]) });
  await using meter = await startMeteredWorkers(bundle);
  const faq = meter.client.faq('bank');
  const messages = rowsOf(test, [...test.keys()], 1).map(({ text }) => text);
  // Finding the pairs warms the isolates up. Their messages are not the measured ones.
  const pairs: [string, string][] = [];
  for (const text of messages.splice(0, 38)) pairs.push([text, (await faq.match(text)).suggestions[0].text]);
  const matchMs = await meter.cpuMsEach(messages, (text) => faq.match(text));
  const checkMs = await meter.cpuMsEach(pairs, ([a, b]) => meter.client.check(a, b));
  return { matchMs, checkMs, ratio: matchMs / checkMs };
}

export async function printFaqs(
  which: string | undefined,
  options: { queries: number; fit?: boolean; artifacts?: string },
): Promise<void> {
  if (which === 'cost') return console.log(await measureCost(options.artifacts));
  const engine = createEngine(await nodeHost({ artifacts: options.artifacts, threads: 1 }));
  const session = await engine.session(faqSessionOptions({ keepTokens: 65_536 }));
  if (options.fit) return console.log(await fitFaqWeights(session));
  const rows = [];
  for (const name of which ? [which] : ['clinc150', 'banking77', 'hwu64']) {
    for (const wordings of name === 'help-desk' ? [1, 2] : [1, 5, 20])
      rows.push(await measure(session, name, wordings, options.queries));
  }
  console.table(rows);
}
