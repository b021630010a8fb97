// npm run bench:match: how well a collection finds an intent, and what a match costs in workerd.
import { Argument, Command, InvalidArgumentError } from 'commander';
import { runScript } from '../process/script.ts';
import { measureQuality } from './match/quality.ts';
import { bankingTask, helpDeskTask } from './match/task.ts';

function count(value: string): number {
  if (/^[1-9]\d*$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a whole number above 0.');
}

async function bench(which: string, { queries, artifacts }: { queries: number; artifacts?: string }): Promise<void> {
  const task = await (which === 'help-desk' ? helpDeskTask : bankingTask)(queries);
  const measure = which === 'cost' ? (await import('./match/cost.ts')).measureCost : measureQuality;
  console.log(JSON.stringify(await measure(task, artifacts), null, 2));
}

await runScript(
  new Command('npm run bench:match --')
    .addArgument(new Argument('<which>').choices(['banking77', 'help-desk', 'cost']))
    .option('--queries <count>', 'of each kind, for validation and again for the test', count, 150)
    .option('--artifacts <dir>', 'measure the models in this folder')
    .action(bench),
);
