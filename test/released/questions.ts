// What is asked of a checkout. record/answers.ts keeps what 57ad45e said, and the tests ask again.
import { fixture } from './checkout.ts';
import { CHINESE_PAIRS, PAIRS, TEXTS } from './pairs.ts';

/** WebAssembly rounds alike on every CPU, so scores can be held to four digits. */
export const loadStored = (checkout, artifacts) => checkout.require('knowing').load({ artifacts, runtime: 'wasm' });

async function verdictsOf(knowing, pairs, model) {
  const scores = async (options) =>
    (await knowing.checkMany(pairs, { model, ...options })).map(({ score, paraphrase }) => ({ score, paraphrase }));
  return {
    explained: await knowing.checkMany(pairs, { model, explain: true }),
    plain: await scores(),
    unverified: await scores({ verify: false }),
  };
}

export const MODELS = {
  'format-1': async (checkout) => verdictsOf(await loadStored(checkout, fixture('format-1')), PAIRS),
  'format-2': async (checkout) => verdictsOf(await loadStored(checkout, fixture('format-2')), PAIRS),
  joint: async (checkout) =>
    verdictsOf(await loadStored(checkout, fixture('format-2')), PAIRS.slice(0, 12), 'knowing-albert'),
  bimpm: async (checkout) => verdictsOf(await loadStored(checkout, fixture('format-2')), CHINESE_PAIRS),
};

export async function askLibrary(checkout) {
  const knowing = await loadStored(checkout, fixture('format-2'));
  const [query, ...texts] = TEXTS.slice(0, 8);
  const copies = [query, texts[1], query.replace(' ', '  '), texts[4]];
  const list = knowing.collection(texts);
  const glossary = [{ term: 'shop', aliases: 'store|outlet', definition: 'A place near the market.' }];
  const codeOf = (...args) => knowing.check(...args).catch(({ name, code }) => ({ name, code }));
  return {
    runtime: knowing.runtime,
    models: await knowing.models(),
    strict: await knowing.check('Invoice 1041 is late.', 'Invoice 1042 is late.', { strict: true }),
    glossary: await knowing.check(...PAIRS[1], { glossary, explain: true, threshold: 0.25 }),
    rank: await knowing.rank(query, texts, { topN: 3 }),
    dedupe: await knowing.dedupe(copies, { threshold: 0.999 }),
    duplicatePairs: await knowing.duplicatePairs(copies, { threshold: 0.999 }),
    collection: [await list.add(query), list.remove(0), list.size, await list.match(query, { topN: 1 })],
    errors: [await codeOf('a', ' '), await codeOf('a', 'b', { model: 'x' }), await codeOf('a', 'b', { version: 'x' })],
  };
}

export async function askBundle(checkout, bundle) {
  const knowing = await loadStored(checkout, bundle);
  const pairs = [PAIRS[1], ['Where is my parcel?', 'Where is my package?'], ['Send the parcel.', 'Send the shop.']];
  return knowing.checkMany(pairs, { explain: true });
}

/** Goes on from a checkpoint in `runs`, and asks the model that the run exports. */
export async function askResumed(checkout, runs, env, { args, out }) {
  await checkout.npmRun('train', [...args, '--runs', runs], env);
  const knowing = await checkout.require('knowing').load({ artifacts: out, runtime: 'wasm', verify: false });
  const pairs = [['apple river', 'river stone'], ['tiger', 'garden window pencil'], ...CHINESE_PAIRS.slice(0, 2)];
  return (await knowing.checkMany(pairs, { explain: true })).map(({ score, evidence }) => evidence?.raw_score ?? score);
}

const PAIRS_FILE = fixture('inputs/pairs.csv');
const TEXTS_FILE = fixture('inputs/faq.csv');

export const DEDUPE = ['dedupe', TEXTS_FILE, '--json', '--threshold', '0.7', '--artifacts', fixture('format-1')];

/** The commands whose output a program reads. Those that rank near scores need WebAssembly, which is slow to start. */
export const JSON_COMMANDS = {
  check: ['check', ...PAIRS[11], '--json', '--explain'],
  score: ['score', PAIRS_FILE],
  eval: ['eval', PAIRS_FILE, '--json', '--precision', '0.9', '--mistakes', '1', '--runtime', 'wasm'],
  compare: ['compare', PAIRS_FILE, '--json', '--models', 'knowing-bert,knowing-albert', '--runtime', 'wasm'],
  match: ['match', 'Where is my parcel?', '--in', TEXTS_FILE, '--json', '--top', '1'],
};

export async function askCommand(checkout, name) {
  const output = await checkout.knowing([...JSON_COMMANDS[name], '--artifacts', fixture('format-2')]);
  return name === 'score'
    ? output
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
    : JSON.parse(output);
}

/** Each command, with the subcommands that have flags or choices of their own. */
export const COMMANDS = [
  ...['check', 'score', 'eval', 'compare', 'dedupe', 'match', 'bundle', 'serve'].map((name) => `knowing ${name}`),
  ...['knowing', 'start', 'train', 'index', 'deploy', 'release', 'data', 'evaluate', 'check:gpu', 'screenshot'].map(
    (name) => `npm run ${name}`,
  ),
  ...['', ' create', ' approve'].map((part) => `npm run keys${part}`),
  ...['', ':knowledge', ':match', ':dedupe', ':start', ':experiments'].map((part) => `npm run bench${part}`),
];

/** The flags that its help lists, each with whether it takes a value, and the help's words. */
export async function helpOf(checkout, command) {
  const [program, ...args] = [...command.split(' '), '--help'];
  const help = await (program === 'npm' ? checkout.npmRun(args[1], args.slice(2)) : checkout.knowing(args));
  const flags = Array.from(help.matchAll(/^ +(?:-\w, )?(--[\w-]+)(?: ([<[]))?/gm), ([, flag, bracket]) =>
    bracket ? `${flag} ${bracket === '<' ? '<value>' : '[value]'}` : flag,
  );
  return { help, flags: [...new Set(flags)], words: help.match(/[\w-]+/g) };
}
