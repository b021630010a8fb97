import type { BimpmManifest } from '../../edge/core/artifacts/model.ts';
import { figuresTable, markdownTable } from '../evaluate/figures.ts';
import { describePerplexity, type Pretraining } from '../fit/elmo.ts';
import type { BimpmConfig } from '../models/bimpm.ts';
import type { BimpmRecipe } from '../recipes/chinese.ts';
import { termsSection } from './card.ts';

/** The manifest's `training` field. */
export interface BimpmProvenance {
  recipe: string;
  config: BimpmConfig;
  dropout: BimpmRecipe['dropout'];
  pairs: number;
  implied?: number;
  elmo?: Pretraining;
  /** `f1` is the best on validation pairs, at any threshold. */
  runs: (BimpmRecipe['runs'][string] & { name: string; f1: number; exported: boolean })[];
}

function wordsSection({ elmo, config }: BimpmProvenance): string {
  if (!elmo) return `Words have plain vectors of ${config.words} numbers, which were learned from the pairs.`;
  return `ELMo was pre-trained by \`${elmo.recipe}\`, which plans ${elmo.plannedWords.toLocaleString('en')} words, and then frozen.
${describePerplexity(elmo)}
Both tell apart the ${elmo.predicted.toLocaleString('en')} commonest words.`;
}

export function bimpmCard({ id, version, threshold, terms, metrics, training }: BimpmManifest): string {
  const provenance = training as BimpmProvenance;
  const { recipe, config, dropout, pairs, implied, elmo, runs } = provenance;
  const implying = implied
    ? `In each epoch, ${100 * implied}% of the texts gave way to another that the training pairs imply to mean the same.\n`
    : '';
  const { int8, ...sets } = metrics;
  const runRows = runs.map(({ name, seed, headRate, epochs, batchSize, f1, exported }) => [
    name,
    seed,
    headRate,
    epochs,
    batchSize,
    f1.toFixed(3),
    exported ? 'yes' : 'no',
  ]);
  return `# ${id}

Says whether two Chinese texts mean the same. This is version ${version}: BiMPM ${elmo ? 'with' : 'without'} ELMo on Jieba's words, with
${config.matchings.join(', ')} matching.

**It learned from BQ, which is questions to one bank, and is for research only.** A BQ pair is positive when its
questions have the same intent, which is looser than the same meaning. On other subjects the model is weaker, and its
scores are not calibrated.

## Training

${wordsSection(provenance)}

\`${recipe}\` trained on ${pairs.toLocaleString('en')} pairs of BQ, with dropout ${dropout.rate} after these layers: ${dropout.after.join(', ')}.
${implying}BQ dev chose the epoch, the run, the calibration and the threshold.

${markdownTable(['run', 'seed', 'learning rate', 'epochs', 'batch', 'best F1 on dev', 'in this model'], runRows)}

${termsSection(terms)}

The table of traditional characters in \`vocabulary.json\` comes from OpenCC (Apache-2.0).

## Figures

Measured from the int8 files, at the model's threshold of ${threshold}. AFQMC is another company's questions, of which the model
saw no label. The int8 files give the float checkpoint's verdict on ${(100 * int8.agreement).toFixed(1)}% of ${int8.pairs} dev pairs.

${figuresTable('set', sets)}

On BQ dev, Qi et al. (2018) report an F1 of 0.835 for BiMPM, 0.850 with ELMo and 0.862 for the vote of three runs.
`;
}
