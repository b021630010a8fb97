// Model cards: the README.md beside each manifest.
import type { ModelManifest, VerifierManifest } from '../../edge/core/artifacts/model.ts';
import { markdownTable } from '../evaluate/figures.ts';
import type { Provenance } from './draft.ts';

const FIGURES = { accuracy: 'accuracy', f1: 'F1', auc: 'AUC', calibration_error: 'calibration error' };

export function termsSection({ data, commercial }: ModelManifest['terms']): string {
  const allows = (value: boolean | null): string => (value === null ? 'not stated' : value ? 'yes' : 'no');
  const summary = commercial
    ? 'Every public set here allows commercial use.'
    : 'Not every set here allows commercial use, so treat these weights as being for research and evaluation.';
  const rows = data.map((set) => [set.name, set.licence, allows(set.commercial)]);
  return `## Data and terms\n\n${summary}\n\n${markdownTable(['set', 'terms', 'commercial use'], rows)}`;
}

export function modelCard({
  id,
  version,
  threshold,
  encoder,
  knowledge,
  terms,
  metrics,
  training,
}: ModelManifest): string {
  const { backbone, config, stages } = training as Provenance;
  const { int8, ...sets } = metrics;
  const stageRows = stages.map(({ recipe, seed, epochs, pairs }) => {
    const counts = Object.entries(pairs).map(([name, count]) => `${name} ${count.toLocaleString('en')}`);
    return [recipe, seed, epochs, counts.join(', ')];
  });
  const figureRows = Object.entries(sets).map(([name, figures]) => [
    name,
    figures.pairs,
    ...Object.keys(FIGURES).map((key) => figures[key]?.toFixed(3) ?? '–'),
  ]);
  const { keptHeads } = config.backbone;
  const pruning = keptHeads
    ? `The backbone is pruned: its layers keep ${keptHeads.join(', ')} attention heads, and some of their feed-forward units. It then learned
the whole model's outputs on the unlabelled text of the training sets and of any Wikipedia that is listed below.\n\n`
    : '';
  return `# ${id}

Says whether two English texts mean the same. This is version ${version}: Knowing with the ${encoder} encoder on
${backbone}, retrieving ${knowledge.outlines} outlines from the pack \`${knowledge.pack}\`. The pretrained checkpoint and the pack keep
their own terms.

## Training

${pruning}${markdownTable(['recipe', 'seed', 'epochs', 'training pairs'], stageRows)}

${termsSection(terms)}

A set of pairs that is missing from the training table fitted only the calibration and the threshold. Those under Apache-2.0
are this project's own model-labelled pairs; the public sets keep their authors' labels and credit.

## Figures

Measured on test pairs from the int8 files, at the model's threshold of ${threshold}. \`unverified\` rows are with \`verify: false\`.
The int8 files give the float checkpoint's verdict on ${(100 * int8.agreement).toFixed(1)}% of ${int8.pairs} test pairs.

${markdownTable(['set', 'pairs', ...Object.values(FIGURES)], figureRows)}
`;
}

export function verifierCard({ version, terms, metrics: { int8 }, training }: VerifierManifest): string {
  const { source, pieces } = training as { source: string; pieces: number };
  return `# verifier

The entailment model that checks near-matches for reversals. This is version ${version}: ${source}
(Apache-2.0), not trained further. Its weights are int8, and its vocabulary is cut to ${pieces.toLocaleString('en')} pieces.

It picks the original's class (contradiction, entailment or neutral) on ${(100 * int8.agreement).toFixed(1)}% of ${int8.pairs} validation pairs.

${termsSection(terms)}
`;
}
