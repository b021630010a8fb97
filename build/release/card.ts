// What a release adds to a model's card, so that the model can be made again.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ServedManifest } from '../../edge/core/artifacts/model.ts';
import { markdownTable } from '../../training/evaluate/figures.ts';
import type { Profile } from '../../training/recipes/recipe.ts';
import { ROOT } from '../process/root.ts';
import { hashOf } from './files.ts';
import type { DataRecord } from './intake.ts';

const HEADING = '## Provenance';

const PACKAGES = {
  knowing: '.',
  'onnxruntime-node': 'node_modules/onnxruntime-node',
  'onnxruntime-web': 'node_modules/onnxruntime-web',
  tfjs: 'training/node_modules/@tensorflow/tfjs',
  wrangler: 'node_modules/wrangler',
};

/** How a release made a model. `release.json` keeps it. */
export interface Provenance {
  /** A hash of its inputs. */
  key: string;
  profile: Profile;
  /** Whether it learnt from the owner's pairs. */
  isTuned: boolean;
  /** The recipe, or the version of the model, that it began as. */
  start: string;
  data: DataRecord[];
  versions: Record<string, string>;
}

export function softwareVersions(): Record<string, string> {
  const installed = Object.entries(PACKAGES).flatMap(([name, folder]) => {
    const file = join(ROOT, folder, 'package.json');
    return existsSync(file) ? [[name, JSON.parse(readFileSync(file, 'utf8')).version]] : [];
  });
  return { ...Object.fromEntries(installed), node: process.versions.node };
}

export const listVersions = (versions: Record<string, string>): string =>
  Object.entries(versions)
    .map((entry) => entry.join(' '))
    .join(', ');

export const dataTable = (data: DataRecord[]): string =>
  markdownTable(
    ['data', 'pairs', 'SHA-256'],
    data.map(({ name, pairs, sha256 }) => [name, pairs ?? '', sha256]),
  );

/** Adds the provenance to a card. One that has it already came from an earlier release, and stays as it is. */
export function withProvenance(card: string, { training, files }: ServedManifest, made?: Provenance): string {
  if (card.includes(HEADING)) return card;
  const seed = (training as { stages?: { seed: number }[] } | undefined)?.stages?.at(-1)?.seed ?? 'not recorded';
  const how = made
    ? `A release trained it from ${made.start}, in the \`${made.profile}\` profile.`
    : 'A release carried it from the artifacts folder, and trained it on no new data.';
  const data = made?.data ?? [{ name: "the model's own files", sha256: hashOf(files) }];
  const facts = `- Seed: ${seed}\n- Versions: ${listVersions(made?.versions ?? softwareVersions())}`;
  return `${[card.trimEnd(), HEADING, how, facts, dataTable(data)].join('\n\n')}\n`;
}
