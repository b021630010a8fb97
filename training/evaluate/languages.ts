// knowing-multi in each of its languages, beside the cosine of the checkpoint that it started from.
import { mean } from 'es-toolkit/math';
import type { Host } from '../../edge/core/host.ts';
import { dot } from '../../edge/core/vectors.ts';
import { balancedAccuracy, type Scored } from '../../edge/evaluation/classification.ts';
import { auc } from '../../edge/evaluation/thresholds.ts';
import { LANGUAGES } from '../data/readers/languages.ts';
import { sentenceEncoder } from '../fit/sentence-encoder.ts';
import { loadMix } from '../recipes/mix.ts';
import type { Recipe } from '../recipes/recipe.ts';
import { markdownTable } from './figures.ts';
import { type Observed, observe, scoredBy, servedScores } from './observe.ts';

export async function languageTable(host: Host, { id, backbone, test }: Recipe, runs: string): Promise<string> {
  const examples = [...(await loadMix(test, 'test')).values()].flat();
  const observed = await observe(id, host, examples, { runs, model: id });
  const embed = await sentenceEncoder(backbone);
  const [first, second] = [
    await embed(
      'Cosine',
      examples.map(({ text_a }) => text_a),
    ),
    await embed(
      'Cosine',
      examples.map(({ text_b }) => text_b),
    ),
  ];
  const cosines = new Map(observed.map((one, at) => [one, dot(first[at], second[at])]));
  const byCosine = (some: Observed[]): Scored[] => scoredBy(some, (one) => cosines.get(one) as number);

  const sets = Object.keys(test);
  const figures = LANGUAGES.map((language) => {
    const of = (set: string): Observed[] =>
      observed.filter(({ example }) => example.source === set && example.language === language);
    const aucs = sets.flatMap((set) => [auc(byCosine(of(set))), auc(servedScores(of(set)))]);
    return [...aucs, balancedAccuracy(servedScores(of('multi-suite')), observed[0].threshold)];
  });
  figures.push(figures[0].map((_, column) => mean(figures.map((row) => row[column]))));
  return markdownTable(
    ['language', ...sets.flatMap((set) => [`${set}, cosine`, set]), 'multi-suite, balanced accuracy'],
    [...LANGUAGES, 'mean'].map((name, at) => [name, ...figures[at].map((figure) => figure.toFixed(3))]),
  );
}
