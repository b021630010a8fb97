// npm run bench: speed beside the peers, the Workers' memory and cost, and the origin's throughput.
import { cpus } from 'node:os';
import { Argument, Command } from 'commander';
import { createEngine } from '../edge/core/engine.ts';
import { seededRandom, shuffled } from '../edge/core/random.ts';
import type { Pair } from '../edge/core/types.ts';
import { nodeHost } from '../edge/node/host.ts';
import { markdownTable } from '../training/evaluate/figures.ts';
import { loadMix } from '../training/recipes/mix.ts';
import type { Mix } from '../training/recipes/recipe.ts';
import { measureCheck } from './bench/check.ts';
import { measureChinese } from './bench/chinese.ts';
import { measureWorkerCost } from './bench/cost.ts';
import { measureWorkerMemory } from './bench/memory.ts';
import { measureOriginThroughput } from './bench/origin.ts';
import { measurePeers, type PeerOptions } from './bench/peers.ts';
import { measureProducts } from './bench/products.ts';
import { measureTraining } from './bench/training.ts';
import { runScript } from './process/script.ts';

const WARM_UP = 30;
const MIX: Mix = process.env.KNOWING_DATA ? { parade: 90, qqp: 90, mrpc: 80 } : { written: 260 };

interface Inputs extends PeerOptions {
  pairs: Pair[];
  warmUp: Pair[];
}

async function englishModels(artifacts?: string): Promise<string[]> {
  const models = await createEngine(await nodeHost({ artifacts })).models();
  return models.filter(({ language }) => language === 'en').map(({ id }) => id);
}

/** Each part gives the rows of one table, or of several. */
const PARTS: Record<string, (inputs: Inputs) => Promise<object[] | object[][]>> = {
  peers: measurePeers,
  products: measureProducts,
  training: measureTraining,
  check: measureCheck,
  chinese: measureChinese,
  memory: measureWorkerMemory,
  async cost(inputs) {
    const rows = [];
    for (const model of await englishModels(inputs.artifacts)) {
      const { verified, unverified, ...about } = await measureWorkerCost({ ...inputs, model });
      rows.push(
        ...Object.entries({ verified, unverified }).map(([name, cost]) => ({ model, name, ...cost, ...about })),
      );
    }
    return rows;
  },
  origin: async (inputs) => [await measureOriginThroughput(inputs)],
};

/** These need the public data, and are left out without it unless they are named. */
const WITH_DATA = ['training', 'peers'];

function table(rows: object[]): string {
  if (Array.isArray(rows[0])) return (rows as object[][]).map(table).join('\n\n');
  const cell = (value: string | number = '–'): string | number =>
    typeof value === 'number' ? Number(value.toPrecision(3)) : value;
  return markdownTable(
    Object.keys(rows[0]),
    rows.map((row) => Object.values(row).map(cell)),
  );
}

interface Options extends Omit<PeerOptions, 'count'> {
  json?: boolean;
  pairs: string;
}

async function bench(parts: string[], { json, pairs, ...options }: Options): Promise<void> {
  if (!/^[1-9]\d*$/.test(pairs)) throw new Error(`--pairs must be a whole number above 0, not ${pairs}.`);
  const examples = shuffled([...(await loadMix(MIX, 'validation')).values()].flat(), seededRandom(1));
  const all = examples.map(({ text_a, text_b }) => ({ text_a, text_b }));
  const timed = all.slice(WARM_UP, WARM_UP + Number(pairs));
  const inputs = { ...options, warmUp: all.slice(0, WARM_UP), pairs: timed, count: timed.length };
  const machine = `${cpus().length} cores of ${cpus()[0].model.trim()}, Node ${process.versions.node}`;
  const report: Record<string, unknown> = { machine, pairs: inputs.pairs.length, sets: Object.keys(MIX) };
  if (!json) console.log(`${inputs.pairs.length} pairs of ${Object.keys(MIX).join(', ')}, on ${machine}`);
  const possible = Object.keys(PARTS).filter((part) => process.env.KNOWING_DATA || !WITH_DATA.includes(part));
  for (const part of parts.length > 0 ? parts : possible) {
    console.error(`Measuring ${part}…`);
    const rows = await PARTS[part](inputs);
    report[part] = rows;
    if (!json) console.log(`\n## ${part}\n\n${table(rows)}`);
  }
  if (json) console.log(JSON.stringify(report, null, 2));
}

await runScript(
  new Command('npm run bench --')
    .addArgument(new Argument('[parts...]', 'all of them, if none is named').choices(Object.keys(PARTS)))
    .option('--pairs <count>', 'how many pairs to time, up to 230', '200')
    .option('--only <pattern>', 'of the peers, time those whose runtime and name match')
    .option('--beside <folder>', 'among the peers, also time the models in this folder')
    .option('--plot <file>', "write the peers' accuracy against their time, as SVG")
    .option('--json', 'print the figures as JSON')
    .option('--artifacts <folder>', 'measure the models in this folder')
    .action(bench),
);
