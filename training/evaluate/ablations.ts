// Does knowledge help? The paper's ablations, on the small model.
import type { Retrieval, Retriever } from '../../edge/core/knowledge/retriever.ts';
import { type Metric, pairedBootstrap } from '../../edge/evaluation/bootstrap.ts';
import { accuracy, f1, type Scored } from '../../edge/evaluation/classification.ts';
import { auc } from '../../edge/evaluation/thresholds.ts';
import { loadSet } from '../data/sets.ts';
import { trainRecipe, type Workspace } from '../fit/knowing.ts';
import { checkpointScores, prepareItems } from '../fit/knowing-task.ts';
import type { Mixing } from '../models/knowing.ts';
import type { Recipe } from '../recipes/recipe.ts';
import { markdownTable, withInterval } from './figures.ts';

const VARIANTS: Record<Mixing, string> = {
  text: 'no knowledge',
  knowledge: 'knowledge only',
  average: 'plain average',
  gate: 'gate',
};

const METRICS: Record<string, Metric> = {
  accuracy: (rows) => accuracy(rows, 0.5),
  F1: (rows) => f1(rows, 0.5),
  AUC: auc,
};

/** Every run asks for the same outlines. */
function remembering(retriever: Retriever): Retriever {
  const known = new Map<string, Promise<Retrieval>>();
  return {
    dimensions: retriever.dimensions,
    retrieve(texts, count) {
      const key = JSON.stringify([texts, count]);
      if (!known.has(key)) known.set(key, retriever.retrieve(texts, count));
      return known.get(key) as Promise<Retrieval>;
    },
  };
}

/** Trains every variant with every seed, and tabulates PARADE test against the variant with no knowledge. */
export async function ablationTable(recipe: Recipe, workspace: Workspace): Promise<string> {
  const retriever = remembering(workspace.retriever);
  const test = await loadSet('parade', 'test');
  const results = new Map<Mixing, Scored[][]>();
  for (const mixing of Object.keys(VARIANTS) as Mixing[]) {
    const seeds = [];
    for (const model of await trainRecipe(
      { ...recipe, name: `${recipe.name}-${mixing}`, mixing },
      { ...workspace, retriever },
    )) {
      const scores = checkpointScores(model, await prepareItems(model, test, retriever));
      seeds.push(test.map(({ label, group }, index) => ({ score: scores[index], label, group })));
    }
    results.set(mixing, seeds);
  }

  // The seeds' rows are pooled, and an entity is drawn with its rows from every seed.
  const baseline = (results.get('text') as Scored[][]).flat();
  const rows = [...results].map(([mixing, seeds]) => [
    VARIANTS[mixing],
    seeds.map((one) => METRICS.accuracy(one).toFixed(3)).join(', '),
    ...Object.values(METRICS).flatMap((metric) => [
      metric(seeds.flat()).toFixed(3),
      mixing === 'text'
        ? ''
        : withInterval(pairedBootstrap({ rows: seeds.flat(), metric }, { rows: baseline, metric })),
    ]),
  ]);
  return markdownTable(
    ['variant', 'accuracy by seed', ...Object.keys(METRICS).flatMap((name) => [name, 'gain'])],
    rows,
  );
}
