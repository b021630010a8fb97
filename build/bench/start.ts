// npm run bench:start: from a new process to the first result, for the built command and for transformers.js.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { Command } from 'commander';
import { STOCK_ENCODER } from '../../training/evaluate/stock-encoder.ts';
import { ROOT } from '../process/root.ts';
import { runScript } from '../process/script.ts';
import { hubFolder, prepareJavaScript } from './peers/entries.ts';

const ROUNDS = 15;
const TEXTS = ['How do I turn on dark mode?', 'Where can I enable the dark theme?'];
const CHECK = [join(ROOT, 'dist/cli/main.js'), 'check'];

/** The first is the peer. */
const CONTENDERS = {
  'transformers.js': [join(ROOT, 'build/bench/peers/first-result.mjs'), hubFolder(), STOCK_ENCODER],
  'knowing check --no-verify': [...CHECK, '--no-verify'],
  'knowing check': CHECK,
};

function millisecondsOf(args: string[]): number {
  const start = performance.now();
  execFileSync(process.execPath, [...args, ...TEXTS]);
  return performance.now() - start;
}

async function bench(): Promise<void> {
  await prepareJavaScript();
  // They take turns. The first round only brings their files into the system's cache.
  const [, ...rounds] = Array.from({ length: ROUNDS + 1 }, () => Object.values(CONTENDERS).map(millisecondsOf));
  const medianOf = (place: number): number => rounds.map((round) => round[place]).sort((a, b) => a - b)[ROUNDS >> 1];
  const rows = Object.keys(CONTENDERS).map((name, place) => ({
    name,
    medianMs: medianOf(place),
    ratio: medianOf(place) / medianOf(0),
  }));
  console.log(JSON.stringify(rows, null, 2));
}

await runScript(new Command('npm run bench:start').action(bench));
