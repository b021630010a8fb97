import { existsSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { readCatalogue, readModelManifest } from '../../edge/core/artifacts/model.ts';
import { folderReader } from '../../edge/node/host.ts';
import { RELEASE_FILE, readPointer } from '../../edge/origin/releases.ts';
import type { Config } from './config.ts';
import { readRollout } from './edge.ts';
import type { Report } from './report.ts';

const DAY_MS = 86_400_000;
/** A scheduled run may start late, or wait for its runner. */
const GRACE_DAYS = 1;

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

/** Dry runs do not count, since they retrain nothing that is served. */
async function lastRun(releases: string): Promise<Report | undefined> {
  const reports = join(releases, 'reports');
  for (const name of existsSync(reports) ? (await readdir(reports)).sort().reverse() : []) {
    const report = await readFile(join(reports, name, 'report.json'), 'utf8')
      .then(JSON.parse)
      .catch(() => undefined);
    if (report && !report.dryRun) return report;
  }
  return undefined;
}

/** A warning when runs have begun once and then stopped. Nothing else tells of a schedule that was turned off. */
export async function overdueSchedule({ releases, scheduleDays }: Config): Promise<string | undefined> {
  const last = scheduleDays > 0 && (await lastRun(releases));
  if (!last) return undefined;
  const days = (Date.now() - Date.parse(last.started)) / DAY_MS;
  if (!(days > scheduleDays + GRACE_DAYS)) return undefined;
  return [
    `The schedule is overdue: the last run began ${Math.floor(days)} days ago, and scheduleDays is ${scheduleDays}.`,
    "GitHub turns off a public repository's schedules after 60 days without activity. Enable the workflow again under",
    'Actions, or set scheduleDays to 0 if you release by hand.',
  ].join('\n');
}
