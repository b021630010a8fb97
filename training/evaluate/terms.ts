// What the default model owes to its pack, on pairs that turn on a term.

import { join } from 'node:path';
import { readCatalogue, readKnowingManifest } from '../../edge/core/artifacts/model.ts';
import { packFolder } from '../../edge/core/artifacts/parts.ts';
import type { Host } from '../../edge/core/host.ts';
import { balancedAccuracy } from '../../edge/evaluation/classification.ts';
import { auc } from '../../edge/evaluation/thresholds.ts';
import type { Example } from '../data/example.ts';
import { buildPack } from '../knowledge/build-pack.ts';
import { withPackFrom } from '../knowledge/trial-packs.ts';
import { markdownTable } from './figures.ts';
import { observe, servedScores } from './observe.ts';

/** Each set with the model's own pack, and with one in which no text finds anything. */
export async function termsTable(host: Host, sets: Map<string, Example[]>, runs: string): Promise<string> {
  const manifest = await readKnowingManifest(host.read, (await readCatalogue(host.read)).models[0]);
  const [folder, empty] = [packFolder(manifest), join(runs, 'knowledge', 'empty')];
  const { dimensions } = manifest.knowledge;
  const encoder = { name: 'none', dimensions, embed: () => new Float32Array(dimensions).fill(1) };
  await buildPack([{ title: '-', text: '-' }], join(empty, folder), { encoder });
  const withEmpty = withPackFrom(empty, folder, host.read);

  const rows = [];
  for (const [name, examples] of sets) {
    const cells = [];
    for (const read of [host.read, withEmpty]) {
      const scores = servedScores(await observe(name, { ...host, read }, examples, { runs }));
      cells.push(auc(scores).toFixed(3), balancedAccuracy(scores, manifest.threshold).toFixed(3));
    }
    rows.push([name, examples.length, ...cells]);
  }
  return markdownTable(
    ['set', 'pairs', 'AUC', 'balanced accuracy', 'AUC, empty pack', 'balanced accuracy, empty pack'],
    rows,
  );
}
