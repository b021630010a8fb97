// Keeps what 57ad45e answers to the tests' questions.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { complete, copyOfFixture, fixture } from '../checkout.ts';
import { deploy, workersOf } from '../deploy.ts';
import { armsOf, ask, EXCHANGES, factsOf, KEY_FILE, reportOf, workerFlags } from '../http.ts';
import * as questions from '../questions.ts';
import { copyOfReleases } from '../releases.ts';
import { trainingRuns } from '../training-runs.ts';
import { checkout, root, scratch } from './source.ts';

/** Prose, times and random ids are not promised. */
const UNPROMISED = ['detail', 'ms_per_pair', 'cost_in_flight', 'device'];
function promised(name, value) {
  if (UNPROMISED.includes(name) || (name === 'id' && /^[0-9a-f-]{36}$/.test(value))) return undefined;
  return typeof value === 'number' ? Number(value.toFixed(6)) : value;
}

/** One line for each field or item, so that a difference can be read. */
function keep(name, answers) {
  const lines = Object.entries(answers).map(([field, value]) => {
    const items = Array.isArray(value) && JSON.stringify(value).length > 1000;
    const json = (one) => JSON.stringify(one, promised);
    return `"${field}": ${items ? `[\n${value.map(json).join(',\n')}\n]` : json(value)}`;
  });
  writeFileSync(fixture('answers', `${name}.json`), `{\n${lines.join(',\n')}\n}\n`);
}

async function each(names, answer) {
  const answers = {};
  for (const name of names) answers[name] = await answer(name);
  return answers;
}

for (const [name, askModel] of Object.entries(questions.MODELS)) keep(name, await askModel(checkout));
const bundle = complete(copyOfFixture('bundle', scratch));
keep('library', await questions.askLibrary(checkout));
keep('bundle', { verdicts: await questions.askBundle(checkout, bundle) });
keep('commands', {
  ...(await each(Object.keys(questions.JSON_COMMANDS), (name) => questions.askCommand(checkout, name))),
  dedupe: JSON.parse(await checkout.knowing(questions.DEDUPE)),
});

keep(
  'help',
  await each(questions.COMMANDS, async (command) => {
    const { help, flags } = await questions.helpOf(checkout, command);
    const flat = help.replace(/\s+/g, ' ');
    const choices =
      flat
        .match(/(?<=choices: )("[\w-]+"(, )?)+/g)
        ?.join()
        .match(/[\w-]+/g) ?? [];
    const subcommands = help.split('Commands:')[1]?.match(/(?<=^ {2})\w+/gm) ?? [];
    const words = [...choices, ...subcommands, ...(flat.match(/(?<=env: )\w+|(?<=default: )878\d/g) ?? [])];
    return {
      flags: flags.filter((flag) => flag !== '--help'),
      words: [...new Set(words)].filter((word) => word !== 'help'),
    };
  }),
);

// A run is named after its backbone's path, which starts from the checkout.
cpSync(fixture('backbone'), join(root, 'test/released/fixtures/backbone'), { recursive: true });
const { env, runs } = trainingRuns(scratch, root);
const checkpoints = copyOfFixture('checkpoints', scratch);
keep('resumed', await each(Object.keys(runs), (name) => questions.askResumed(checkout, checkpoints, env, runs[name])));

const exchanges = (url) => each(Object.keys(EXCHANGES), (name) => ask(url, ...EXCHANGES[name]));
const workers = await checkout.startWorkers(workerFlags(bundle, copyOfFixture('state', scratch)));
keep('database', { report: await reportOf(workers.url), arms: await armsOf(workers.url) });
keep('edge', await exchanges(workers.url));
keep('openapi', factsOf((await ask(workers.url, '/openapi.json')).body));
await workers.stop();

const origin = await checkout.startOrigin(['--releases', copyOfReleases(scratch), '--keys', KEY_FILE]);
keep('origin', await exchanges(origin.url));
await origin.stop();

keep('workers', workersOf(await deploy(checkout, ['--artifacts', bundle], join(scratch, 'account'))));
