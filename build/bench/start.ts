import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { STOCK_ENCODER } from '../../training/evaluate/stock-encoder.ts';
import { ROOT } from '../process/root.ts';
import { hubFolder, prepareJavaScript } from './peers/entries.ts';
import { median, timeInTurns } from './timing.ts';

const ROUNDS = 15;
const TEXTS = ['How do I turn on dark mode?', 'Where can I enable the dark theme?'];

function running(script: string, ...args: string[]): () => unknown {
  return () => execFileSync(process.execPath, [join(ROOT, script), ...args, ...TEXTS]);
}

/** From a new process to the first result, for transformers.js and for the built command. */
export async function measureStart(): Promise<object> {
  await prepareJavaScript();
  const contenders = {
    'transformers.js': running('build/bench/peers/first-result.mjs', hubFolder(), STOCK_ENCODER),
    'knowing check --no-verify': running('dist/cli/main.js', 'check', '--no-verify'),
    'knowing check': running('dist/cli/main.js', 'check'),
  };
  // The first round only brings their files into the system's cache.
  const medians = (await timeInTurns(contenders, ROUNDS, 1)).map(median);
  return Object.keys(contenders).map((name, at) => ({ name, medianMs: medians[at], ratio: medians[at] / medians[0] }));
}
