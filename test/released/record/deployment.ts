// Writes what an owner keeps: a bundle, a key file, a release store, a dedupe checkpoint and a database.
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout } from 'node:timers/promises';
import { fixture } from '../checkout.ts';
import { armsOf, ask, KEY_FILE, KEYS, workerFlags } from '../http.ts';
import { DEDUPE } from '../questions.ts';
import { checkout, released, scratch } from './source.ts';

const { hashKey } = await released('edge/api/keys.ts');
const { writeKeyFile } = await released('build/serving/key-file.ts');
const { readConfig } = await released('build/release/config.ts');
const { exportRelease } = await released('build/release/export.ts');
const { planRelease } = await released('build/release/plan.ts');
const { publish } = await released('build/release/publish.ts');
const { openStages } = await released('build/release/stages.ts');

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)));

/** See `complete` in ../checkout.ts. */
function keepDifferences(from, to) {
  for (const name of filesIn(from)) {
    const base = fixture('format-1', name);
    if (!existsSync(base) || !readFileSync(base).equals(readFileSync(join(from, name))))
      cpSync(join(from, name), join(to, name));
  }
}

const bundle = join(scratch, 'bundle');
const own = ['--glossary', fixture('inputs/terms.csv'), '--collection', `faq=${fixture('inputs/faq.csv')}`];
await checkout.knowing(['bundle', '--artifacts', fixture('format-1'), '--out', bundle, ...own]);
keepDifferences(bundle, fixture('bundle'));

await writeKeyFile(KEY_FILE, [
  { name: 'owner', sha256: await hashKey(KEYS.owner), admin: true },
  { name: 'shop', sha256: await hashKey(KEYS.shop), approved: true },
]);

// The gate is left out: it would hold noise against the behavioural suite.
const config = { ...(await readConfig(fixture('inputs/release.config.json'))), releases: join(scratch, 'releases') };
const stages = openStages(config.releases, async () => {});
async function release(settings) {
  const { inputs } = await planRelease(stages, settings, 'cpu');
  return exportRelease(stages, settings, { subject: inputs, inputs, models: [] });
}
const [earlier, live] = [await release({ ...config, glossary: undefined, collections: {} }), await release(config)];
await publish(config, live, earlier);
for (const { id } of [earlier, live]) keepDifferences(join(config.releases, id), fixture('releases', id));
cpSync(join(config.releases, 'current.json'), fixture('releases/current.json'));

await checkout.knowing([...DEDUPE, '--checkpoint', fixture('dedupe.checkpoint')]);

const state = join(scratch, 'state');
const { url, stop } = await checkout.startWorkers(workerFlags(bundle, state));
await armsOf(url);
for (const index of [0, 1, 2, 3]) await ask(url, '/v1/feedback', { id: `answer-${index}`, label: index % 2 });
await setTimeout(1000);
await stop();
for (const name of filesIn(state).filter((name) => /[0-9a-f]{64}\.sqlite$/.test(name))) {
  // Closing it moves the log's rows into the one file.
  const database = new DatabaseSync(join(state, name));
  database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  database.close();
  cpSync(join(state, name), fixture('state', name));
}
