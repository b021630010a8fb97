// What a model's accuracy on PARADE test owes to its pack: to the ranking, and to the outlines that it was trained with.
import { join } from 'node:path';
import { readCatalogue } from '../../edge/core/artifacts/model.ts';
import type { Host, ReadFile } from '../../edge/core/host.ts';
import { openPack } from '../../edge/core/knowledge/pack.ts';
import type { Retriever } from '../../edge/core/knowledge/retriever.ts';
import { acceptPair } from '../../edge/core/prepare.ts';
import { seededRandom, shuffled } from '../../edge/core/random.ts';
import { type Metric, pairedBootstrap } from '../../edge/evaluation/bootstrap.ts';
import { accuracy, type Scored } from '../../edge/evaluation/classification.ts';
import { auc } from '../../edge/evaluation/thresholds.ts';
import { loadSet } from '../data/sets.ts';
import { type Imported, importModel } from '../export/draft.ts';
import { checkpointScores, knowingTask, prepareItems } from '../fit/knowing-task.ts';
import { fitTask } from '../fit/loop.ts';
import { leadsOf } from '../knowledge/leads.ts';
import { enlargedPack, plainPack, takeApart, withPackFrom } from '../knowledge/trial-packs.ts';
import { reranked } from '../knowledge/trial-rankings.ts';
import { isHead } from '../models/ops.ts';
import { agreement, markdownTable, withInterval } from './figures.ts';
import { type Observed, observe, servedScores } from './observe.ts';

export interface Setting {
  host: Host;
  /** Where checkpoints and the trial packs are kept. */
  runs: string;
  threads?: number;
}

const REFIT_PAIRS = 3000;
const REFIT = { epochs: 1, batchSize: 32, backboneRate: 0, headRate: 5e-4, warmUp: 0.08, weightDecay: 0.01, seed: 1 };
const FURTHER_SOURCE = 'general-tail';

async function defaultModel({ read }: Host): Promise<Imported & { folder: string }> {
  const imported = await importModel(read, (await readCatalogue(read)).models[0]);
  return { ...imported, folder: `knowledge/${imported.manifest.knowledge.pack}` };
}

/** Each system's figures, with its gains over the first. */
function comparison(heading: string, systems: [string, Scored[]][], threshold: number): string {
  const metrics: Metric[] = [(rows) => accuracy(rows, threshold), auc];
  const [[, baseline]] = systems;
  const cells = (rows: Scored[]): string[] =>
    metrics.flatMap((metric) => [
      metric(rows).toFixed(4),
      rows === baseline ? '' : withInterval(pairedBootstrap({ rows, metric }, { rows: baseline, metric })),
    ]);
  return markdownTable(
    [heading, 'accuracy', 'gain', 'AUC', 'gain'],
    systems.map(([name, rows]) => [name, ...cells(rows)]),
  );
}

async function refitted({ model, manifest }: Imported, name: string, from: Retriever, runs: string): Promise<Scored[]> {
  const train = shuffled(await loadSet('parade', 'train'), seededRandom(1)).slice(0, REFIT_PAIRS);
  const task = knowingTask(`Refitting with ${name}`, model, await prepareItems(model, train, from), []);
  const frozen = [...model.weights.keys()].filter((weight) => !isHead(weight));
  const checkpoint = join(runs, 'knowledge', `${manifest.version}-${name.replace(/\W+/g, '-')}.safetensors`);
  // One epoch leaves nothing to choose on validation data.
  const { weights } = await fitTask({ ...task, frozen, validate: () => 0 }, { ...REFIT, checkpoint });
  const test = await loadSet('parade', 'test');
  const scores = checkpointScores({ ...model, weights }, await prepareItems(model, test, from));
  return test.map(({ label, group }, index) => ({ score: scores[index], label, group }));
}

/** Refits the default model's heads with each ranking. The figures are of the gated probability, at 0.5. */
export async function refitTable({ host, runs, threads }: Setting): Promise<string> {
  const imported = await defaultModel(host);
  const original = await takeApart(host.read, imported.folder, threads);
  const shipped = await openPack(host.read, imported.folder);
  const rankings: Record<string, Retriever> = {
    'plain BM25': await plainPack(original, join(runs, 'knowledge', 'plain')),
    shipped,
    'top 50 by vector and BM25': reranked(shipped, original.encoder, 50, 1),
  };
  const systems: [string, Scored[]][] = [];
  for (const [name, from] of Object.entries(rankings)) systems.push([name, await refitted(imported, name, from, runs)]);
  return comparison('ranking', systems, 0.5);
}

/** The default model's verdicts without the verifier, with its own pack and with one of twice as many outlines. */
export async function swapTable({ host, runs, threads }: Setting): Promise<string> {
  const { manifest, folder } = await defaultModel(host);
  const test = await loadSet('parade', 'test');
  const original = await takeApart(host.read, folder, threads);
  const more = await leadsOf({ sources: [FURTHER_SOURCE] }, original.articles.length);
  const queries = test.map((pair) => acceptPair(pair)).map(({ text_a, text_b }) => [text_a, text_b]);
  const doubled = join(runs, 'knowledge', 'doubled');
  await enlargedPack(original, more, { queries, count: manifest.knowledge.outlines }, join(doubled, folder));

  const swapped = withPackFrom(doubled, folder, host.read);
  const observeWith = async (title: string, read: ReadFile): Promise<Observed[]> =>
    observe(title, { ...host, read }, test, { runs, verify: false });
  const [before, after] = [await observeWith('Own pack', host.read), await observeWith('Doubled pack', swapped)];
  const { length } = original.articles;
  const systems: [string, Scored[]][] = [
    [String(length), servedScores(before)],
    [String(length + more.length), servedScores(after)],
  ];
  const titles = ({ evidence }: Observed): string =>
    (evidence?.outlines ?? [])
      .map(({ title }) => title)
      .sort()
      .join();
  const kept = agreement(before.map(titles), after.map(titles));
  return `${comparison('outlines', systems, manifest.threshold)}\n\nPairs with the same outlines: ${kept.toFixed(3)}`;
}
