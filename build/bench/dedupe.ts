// npm run bench:dedupe: how de-duplication scales, what it finds, what it holds, and how often a merge is right.
import { Argument, Command, Option } from 'commander';
import { runScript } from '../process/script.ts';
import { measureMemory, measureScaling } from './dedupe/cost.ts';
import { measureRecall } from './dedupe/recall.ts';
import type { Setup } from './dedupe/setup.ts';
import { measureTemplates } from './dedupe/templates.ts';

const PARTS: Record<string, (setup: Setup) => Promise<object>> = {
  scaling: measureScaling,
  recall: measureRecall,
  memory: measureMemory,
  templates: measureTemplates,
};

await runScript(
  new Command('npm run bench:dedupe --')
    .addArgument(new Argument('<which>').choices(Object.keys(PARTS)))
    .option('--no-verify', 'skip the second model')
    .option('--artifacts <dir>', 'measure the models in this folder')
    .addOption(new Option('--runs <folder>', "where recall keeps the verifier's judgements").default('runs'))
    .action(async (which: string, setup: Setup) => console.log(JSON.stringify(await PARTS[which](setup), null, 2))),
);
