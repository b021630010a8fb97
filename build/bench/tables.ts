// The parts that measure checks of one list of pairs, and their tables.
import { cpus } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { seededRandom, shuffled } from '../../edge/core/random.ts';
import { markdownTable } from '../../training/evaluate/figures.ts';
import { loadMix } from '../../training/recipes/mix.ts';
import type { Mix } from '../../training/recipes/recipe.ts';
import type { PeerOptions } from './peers.ts';
import type { Workload } from './sample-pairs.ts';

const WARM_UP = 30;
const MIX: Mix = process.env.KNOWING_DATA ? { parade: 90, qqp: 90, mrpc: 80 } : { written: 260 };

/** Each part gives the rows of one table, or of several. */
export const TABLES: Record<string, (inputs: Workload & PeerOptions) => Promise<object[] | object[][]>> = {
  peers: async (inputs) => (await import('./peers.ts')).measurePeers(inputs),
  batches: async (inputs) => (await import('./batches.ts')).measureBatches(inputs),
  products: async (inputs) => (await import('./products.ts')).measureProducts(inputs),
  training: async () => (await import('./training.ts')).measureTraining(),
  check: async (inputs) => (await import('./check.ts')).measureCheck(inputs),
  chinese: async (inputs) => (await import('./check.ts')).measureChinese(inputs),
  languages: async () => (await import('./languages.ts')).measureLanguages(),
  memory: async (inputs) => (await import('./memory.ts')).measureWorkerMemory(inputs),
  cost: async (inputs) => (await import('./cost.ts')).measureWorkerCost(inputs),
  origin: async (inputs) => (await import('./origin.ts')).measureOriginThroughput(inputs),
};

/** These need the public data, and are left out without it unless they are named. */
const WITH_DATA = ['training', 'peers', 'batches', 'languages'];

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
  pairs: number;
}

export async function printTables(parts: string[], { json, pairs, ...options }: Options): Promise<void> {
  // workerd checks the bounds of every load in WASM, and Node by itself does not.
  setFlagsFromString('--wasm-enforce-bounds-checks');
  const examples = shuffled([...(await loadMix(MIX, 'validation')).values()].flat(), seededRandom(1));
  const all = examples.map(({ text_a, text_b }) => ({ text_a, text_b }));
  const timed = all.slice(WARM_UP, WARM_UP + pairs);
  const inputs = { ...options, warmUp: all.slice(0, WARM_UP), pairs: timed, count: timed.length };
  const machine = `${cpus().length} cores of ${cpus()[0].model.trim()}, Node ${process.versions.node}`;
  const report: Record<string, unknown> = { machine, pairs: timed.length, sets: Object.keys(MIX) };
  if (!json) console.log(`${timed.length} pairs of ${Object.keys(MIX).join(', ')}, on ${machine}`);
  const possible = Object.keys(TABLES).filter((part) => process.env.KNOWING_DATA || !WITH_DATA.includes(part));
  for (const part of parts.length > 0 ? parts : possible) {
    console.error(`Measuring ${part}…`);
    const rows = await TABLES[part](inputs);
    report[part] = rows;
    if (!json) console.log(`\n## ${part}\n\n${table(rows)}`);
  }
  if (json) console.log(JSON.stringify(report, null, 2));
}
