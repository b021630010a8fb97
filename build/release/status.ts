import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { readCatalogue, readModelManifest } from '../../edge/core/artifacts/model.ts';
import { folderReader } from '../../edge/node/host.ts';
import { RELEASE_FILE, readPointer } from '../../edge/origin/releases.ts';
import { readRollout } from './edge.ts';

async function contentsOf(folder: string): Promise<string> {
  const read = folderReader(folder);
  const manifests = await Promise.all((await readCatalogue(read)).models.map((id) => readModelManifest(read, id)));
  const { mtime } = await stat(join(folder, RELEASE_FILE));
  return `${mtime.toISOString().slice(0, 16)}Z  ${manifests.map(({ id, version }) => `${id} ${version}`).join(', ')}`;
}

/** A line for each release that is kept: its state, when it was written, and its models' versions. */
export async function describeReleases(releases: string): Promise<string> {
  const [pointer, rollout] = [await readPointer(releases), await readRollout(releases)];
  const states = {
    'rolling out': rollout && rollout.release !== pointer?.release ? [rollout.release] : [],
    live: pointer ? [pointer.release] : [],
    earlier: pointer?.earlier ?? [],
    withdrawn: pointer?.withdrawn ?? [],
  };
  const lines = [];
  for (const [state, ids] of Object.entries(states)) {
    for (const id of ids) {
      lines.push(`${id}  ${state.padEnd(13)}${await contentsOf(join(releases, id)).catch(() => 'damaged or missing')}`);
    }
  }
  return lines.join('\n') || `Nothing is published in ${releases}.`;
}
