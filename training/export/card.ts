// Model cards: the README.md beside each manifest.
import type { ModelManifest, VerifierManifest } from '../../edge/core/artifacts/model.ts';
import { figuresTable, markdownTable } from '../evaluate/figures.ts';
import type { Provenance, VerifierProvenance } from './draft.ts';

const stagesTable = (stages: Provenance['stages']): string =>
  markdownTable(
    ['recipe', 'seed', 'epochs', 'training pairs'],
    stages.map(({ recipe, seed, epochs, pairs }) => {
      const counts = Object.entries(pairs).map(([name, count]) => `${name} ${count.toLocaleString('en')}`);
      return [recipe, seed, epochs, counts.join(', ')];
    }),
  );

const CREDIT = `The sets under Apache-2.0 alone are this project's own model-labelled pairs. The public sets keep their authors' labels, and
the package's NOTICE credits them and the pretrained checkpoints.`;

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
  languages,
  terms,
  metrics,
  training,
}: ModelManifest): string {
  const { backbone, config, stages } = training as Provenance;
  const { int8, ...sets } = metrics;
  const { keptHeads } = config.backbone;
  const pruning = keptHeads
    ? `The backbone is pruned: its layers keep ${keptHeads.join(', ')} attention heads, and some of their feed-forward units. It then learned
the whole model's outputs on the unlabelled text of the training sets and of any Wikipedia that is listed below.\n\n`
    : '';
  const texts = languages ? `texts in any of ${languages.join(', ')}` : 'English texts';
  const source =
    knowledge.outlines > 0
      ? `, retrieving ${knowledge.outlines} outlines from the pack \`${knowledge.pack}\`. The pretrained checkpoint and the pack keep\ntheir own terms.`
      : ', with its vocabulary cut and no outlines. The pretrained checkpoint keeps its own terms.';
  return `# ${id}

Says whether two ${texts} mean the same. This is version ${version}: Knowing with the ${encoder} encoder on
${backbone}${source}

## Training

${pruning}${stagesTable(stages)}

${termsSection(terms)}

A set that is missing from the training table taught the verifier, or fitted the calibration and the threshold.
${CREDIT}

## Figures

Measured on test pairs from the int8 files, at the model's threshold of ${threshold}. \`unverified\` rows are with \`verify: false\`.
The int8 files give the float checkpoint's verdict on ${(100 * int8.agreement).toFixed(1)}% of ${int8.pairs} test pairs.

${figuresTable('set', sets)}
`;
}

export function verifierCard({ id, version, terms, metrics: { int8 }, training }: VerifierManifest): string {
  const { backbone, teachers, stages, config } = training as VerifierProvenance;
  return `# ${id}

Reads a pair once, in lower case, and says whether the texts mean the same and whether each implies the other. This is
version ${version}: ${backbone}, trained further${config.keptHeads ? ' and pruned' : ''}. Its weights are int8, and give the float checkpoint's
verdict on ${(100 * int8.agreement).toFixed(1)}% of ${int8.pairs} validation pairs. The card of each model that uses it has the figures.

## Training

${stagesTable(stages)}

Pairs drawn from a corpus are model-labelled, by ${teachers.join(' and ')}.

${termsSection(terms)}

${CREDIT}
`;
}
