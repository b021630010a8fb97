// `npm run deploy` over a deployment of 57ad45e, as far as wrangler's commands show it.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../scratch.ts';
import { complete, copyOfFixture, openCheckout, ROOT } from './checkout.ts';
import { deploy, workersOf } from './deploy.ts';
import { lost, recorded } from './recorded.ts';
import { copyOfReleases, POINTER } from './releases.ts';

const checkout = openCheckout();
const folder = scratchFolder();
const bundle = complete(copyOfFixture('bundle', folder));
const FIRST_MIGRATION = {
  name: '0001_answers_and_exposures.sql',
  sha256: 'efaab065961bf507837ad1ab9f566964aa7f9d50be7a4e165dd0ca9fbb9d09f7',
};

/** Nothing is deleted, no secret is replaced, no Worker is bound to one that is not there, and the rows are migrated. */
function expectUpgrade(commands) {
  const deploys = commands.filter(({ args }) => args[0] === 'deploy');
  const others = commands.filter((command) => !deploys.includes(command));
  expect(others.map(({ args }) => args.slice(0, 5).join(' '))).toEqual(['d1 migrations apply DB --remote']);
  const { settings, assets } = deploys.at(-1);
  expect(settings.name).toBe('knowing');
  const bound = settings.services.map(({ service }) => service);
  expect(lost(bound, Object.keys(workersOf(deploys.slice(0, -1))))).toEqual([]);
  const wanted = ['glossary.json', 'collections/faq.json', 'models/verifier/manifest.json', 'playground/knowing.js'];
  expect(lost(wanted, assets)).toEqual([]);
  return settings;
}

test('the Workers keep their names, bindings and variables, and the database its first migration', async () => {
  const commands = await deploy(checkout, ['--artifacts', bundle], join(folder, 'first.log'));
  expect(workersOf(commands)).toMatchObject(recorded('workers'));
  const migrations = resolve(ROOT, expectUpgrade(commands).d1_databases[0].migrations_dir);
  const [name] = readdirSync(migrations).sort();
  const sql = readFileSync(join(migrations, name), 'utf8').replaceAll('\r\n', '\n');
  expect({ name, sha256: createHash('sha256').update(sql).digest('hex') }).toEqual(FIRST_MIGRATION);
});

test("a stored release is deployed to its own Workers' names", async () => {
  const commands = await deploy(checkout, ['--releases', copyOfReleases(folder)], join(folder, 'second.log'));
  expect(expectUpgrade(commands).vars.RELEASE).toBe(POINTER.release);
  const names = ['knowing-verifier', 'knowing-chinese'].map((name) => `${name}-${POINTER.release}`);
  expect(lost(names, Object.keys(workersOf(commands)))).toEqual([]);
});
