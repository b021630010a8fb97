// Publishing at the edge. A release becomes a new version of the public Worker, with its models as that version's
// assets, so an isolate holds one release for all its life.
import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { z } from 'zod';
import { readManifest } from '../../edge/core/artifacts/files.ts';
import { folderReader } from '../../edge/node/host.ts';
import { migrationCommands } from '../cloudflare/database.ts';
import { MAIN_CONFIG, unattendedWrangler as wrangler } from '../cloudflare/wrangler.ts';
import type { EdgeConfig } from './config.ts';
import { replaceJson } from './files.ts';
import type { Release } from './store.ts';
import { modelWorkersOf, publicName, withUploads } from './uploads.ts';

const ROLLOUT_FORMAT = 1;
/** There while the edge may be ahead of the pointer. */
const ROLLOUT_FILE = 'rollout.json';
const rolloutSchema = z.object({ format: z.int(), release: z.string(), live: z.string(), from: z.string() });
/** The release on its way, the one that it replaces, and the version of the Worker that serves that one. */
type Rollout = z.infer<typeof rolloutSchema>;

/** A deployment takes a few seconds to reach every location. */
const HEALTH_WAITS_MS = [0, 2000, 8000];
const HEALTH_TIMEOUT_MS = 90_000;

const deployVersions = (shares: string[], message: string): Promise<string> =>
  wrangler(['versions', 'deploy', ...shares, '--config', MAIN_CONFIG, '--message', message, '--yes']);

/** Builds every upload, and sends nothing. It needs no account. */
export function rehearseUploads(releases: string, release: Release): Promise<void> {
  return withUploads(releases, release, async ({ modelWorkers, config }) => {
    for (const command of [...modelWorkers, ['versions', 'upload', '--config', config]]) {
      await wrangler([...command, '--dry-run']);
    }
  });
}

/** Uploads a version that no traffic reaches yet, with all that it calls, and gives its id. */
function uploadVersion(releases: string, release: Release): Promise<string> {
  return withUploads(releases, release, async ({ packs, modelWorkers, config }) => {
    console.error(`Uploading release ${release.id} to Cloudflare`);
    for (const command of packs) await wrangler([...command, '--remote']);
    for (const command of modelWorkers) await wrangler(command);
    const output = join(dirname(config), 'output.jsonl');
    const flags = ['--config', config, '--tag', release.id, '--message', `Release ${release.id}`];
    await wrangler(['versions', 'upload', ...flags], { WRANGLER_OUTPUT_FILE_PATH: output });
    const lines = existsSync(output) ? (await readFile(output, 'utf8')).trim().split('\n') : [];
    const upload = lines.map((line) => JSON.parse(line)).find(({ type }) => type === 'version-upload');
    if (!upload?.version_id) throw new Error('"wrangler versions upload" did not name the version that it made.');
    return upload.version_id;
  });
}

async function deployedVersion(): Promise<string> {
  const status = await wrangler(['deployments', 'status', '--config', MAIN_CONFIG, '--json']).catch((cause) => {
    const cure = 'A release needs a login or CLOUDFLARE_API_TOKEN, and a Worker that "npm run deploy" has made once.';
    throw new Error(`${cause.message}\n${cure}`, { cause });
  });
  const { versions }: { versions: { version_id: string; percentage: number }[] } = JSON.parse(status);
  const whole = versions.find(({ percentage }) => percentage === 100);
  if (whole) return whole.version_id;
  throw new Error(
    'The Worker is in a gradual deployment that no release began. Finish it with "wrangler versions deploy".',
  );
}

/** Asks the new version itself, whatever its share of the traffic. */
async function requireHealthy(url: string, version: string, release: string): Promise<void> {
  const headers = { 'Cloudflare-Workers-Version-Overrides': `${publicName()}="${version}"` };
  let problem = '';
  for (const wait of HEALTH_WAITS_MS) {
    await setTimeout(wait);
    try {
      const signal = AbortSignal.timeout(HEALTH_TIMEOUT_MS);
      const response = await fetch(`${url.replace(/\/+$/, '')}/health`, { headers, signal });
      const answer = await response.json().catch(() => ({}));
      if (response.ok && answer.release === release) return;
      problem = response.ok ? 'another release answered' : `status ${response.status}. ${answer.detail ?? ''}`.trim();
    } catch (error) {
      problem = (error as Error).message;
    }
  }
  throw new Error(`Release ${release} is not healthy at ${url}: ${problem}`);
}

async function shiftTraffic(
  { rollout, waitSeconds, url }: EdgeConfig,
  release: string,
  from: string,
  to: string,
): Promise<void> {
  for (const share of url ? [0, ...rollout] : rollout) {
    console.error(`Release ${release} gets ${share}% of the edge's traffic`);
    await deployVersions([`${to}@${share}%`, `${from}@${100 - share}%`], `Release ${release} at ${share}%`);
    if (share > 0) await setTimeout(waitSeconds * 1000);
    if (url) await requireHealthy(url, to, release);
  }
  await deployVersions([`${to}@100%`], `Release ${release}`);
}

/** Call it once the pointer has followed the edge. */
export const endRollout = (releases: string): Promise<void> => rm(join(releases, ROLLOUT_FILE), { force: true });

export async function readRollout(releases: string): Promise<Rollout | undefined> {
  if (!existsSync(join(releases, ROLLOUT_FILE))) return undefined;
  return readManifest(folderReader(releases), ROLLOUT_FILE, rolloutSchema, ROLLOUT_FORMAT);
}

/** Gives all traffic back to the version from before a roll-out that did not end. `live` is the pointer's release. */
export async function undoRollout(releases: string, live?: string): Promise<Rollout | undefined> {
  const rollout = await readRollout(releases);
  const isAhead = rollout !== undefined && rollout.release !== live;
  if (isAhead) await deployVersions([`${rollout.from}@100%`], `Back from release ${rollout.release}`);
  await endRollout(releases);
  return isAhead ? rollout : undefined;
}

/** Takes the edge to a release, by the steps of `edge`. If a step fails, the edge goes back to what it served. */
export async function rollOut(releases: string, release: Release, live: string, edge: EdgeConfig): Promise<void> {
  const from = await deployedVersion();
  const to = await uploadVersion(releases, release);
  for (const command of migrationCommands()) await wrangler(command);
  await replaceJson(join(releases, ROLLOUT_FILE), { format: ROLLOUT_FORMAT, release: release.id, live, from });
  try {
    await shiftTraffic(edge, release.id, from, to);
  } catch (cause) {
    const outcome = await undoRollout(releases).then(
      () => 'The edge is back on the version that it served.',
      (error) => `The edge could not be taken back, which the next run tries again: ${error.message}`,
    );
    throw new Error(`${(cause as Error).message}\n${outcome}`, { cause });
  }
}

/** Gives an earlier release all traffic at once. It is uploaded anew: its old version would bring back revoked keys. */
export async function returnTo(releases: string, release: Release): Promise<void> {
  await deployVersions([`${await uploadVersion(releases, release)}@100%`], `Rollback to release ${release.id}`);
}

/** Deletes the Workers that only a pruned release called. One that is left over does no harm. */
export async function deleteModelWorkers(release: string): Promise<void> {
  for (const { config, name } of modelWorkersOf(release)) {
    await wrangler(['delete', '--name', name, '--config', config]).catch(() =>
      console.error(`The Worker ${name} was not deleted. If it exists, nothing calls it.`),
    );
  }
}
