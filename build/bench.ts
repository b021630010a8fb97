// npm run bench -- PART. A part's code is imported when it runs, so that no figure of memory counts another's.
import { Argument, Command, InvalidArgumentError } from 'commander';
import { printTables, TABLES } from './bench/tables.ts';
import { runScript } from './process/script.ts';

function wholeNumber(value: string): number {
  if (/^[1-9]\d*$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a whole number above 0.');
}

const ARTIFACTS = ['--artifacts <folder>', 'measure the models in this folder'] as const;
const oneOf = (...choices: string[]): Argument => new Argument('<which>').choices(choices);
const print = (figures: object): void => console.log(JSON.stringify(figures, null, 2));

const program = new Command('npm run bench --')
  .enablePositionalOptions()
  .addArgument(new Argument('[parts...]', 'all of them, if none is named').choices(Object.keys(TABLES)))
  .option('--pairs <count>', 'how many pairs to time, up to 230', wholeNumber, 200)
  .option('--only <pattern>', 'time only the peers whose runtime and name match, or check the models that do')
  .option('--beside <folder>', 'among the peers, also time the models in this folder')
  .option('--plot <file>', "write the peers' accuracy against their time, as SVG")
  .option('--json', 'print the figures as JSON')
  .option(...ARTIFACTS)
  .action(printTables);

program
  .command('start')
  .description('from a new process to the first result, beside transformers.js')
  .action(async () => print(await (await import('./bench/start.ts')).measureStart()));

program
  .command('cold')
  .description("from a fresh workerd to the first verified answer, beside the first release's Workers")
  .option('--rounds <count>', 'starts of each', wholeNumber, 9)
  .option(...ARTIFACTS)
  .action(async ({ rounds, artifacts = program.opts().artifacts }) =>
    console.table(await (await import('./bench/cold.ts')).measureColdStart(rounds, artifacts)),
  );

program
  .command('faq')
  .description('how often an FAQ gives the right intent or rightly none, beside the nearest entry by cosine')
  .addArgument(
    new Argument('[which]', 'by default, the first three').choices([
      'clinc150',
      'banking77',
      'hwu64',
      'help-desk',
      'cost',
    ]),
  )
  .option('--queries <count>', 'for each FAQ', wholeNumber, 400)
  .option('--fit', "fit the weights of an FAQ's confidence instead, and print them")
  .option(...ARTIFACTS)
  .action(async (which, _, command: Command) =>
    (await import('./bench/faq.ts')).printFaqs(which, command.optsWithGlobals()),
  );

program
  .command('dedupe')
  .description('what de-duplication costs, how it scales, what it finds, what it holds, and how often a merge is right')
  .addArgument(oneOf('cost', 'scaling', 'recall', 'memory', 'templates'))
  .option('--no-verify', 'skip the second model')
  .option('--runs <folder>', "where recall keeps the verifier's judgements", 'runs')
  .option(...ARTIFACTS)
  .action(async (which: 'cost' | 'scaling' | 'recall' | 'memory' | 'templates', _, command: Command) => {
    const {
      measureCost: cost,
      measureScaling: scaling,
      measureMemory: memory,
    } = await import('./bench/dedupe/cost.ts');
    const { measureRecall: recall } = await import('./bench/dedupe/recall.ts');
    const { measureTemplates: templates } = await import('./bench/dedupe/templates.ts');
    print(await { cost, scaling, recall, memory, templates }[which](command.optsWithGlobals()));
  });

program
  .command('cache')
  .description("a cache's right and wrong hits beside a cosine cache's, or its lookups among 1,000 and 100,000 entries")
  .argument('<which>', 'scale, or a set of pairs: written, suite or qqp, for example')
  .option('--split <name>', 'of that set', 'test')
  .option('--prompts <count>', 'how many to look up', wholeNumber, 300)
  .option(...ARTIFACTS)
  .action(async (which: string, _, command: Command) => {
    const { measureHits } = await import('./bench/cache/hits.ts');
    const { measureScale } = await import('./bench/cache/scale.ts');
    const options = { ...command.optsWithGlobals(), set: which } as Parameters<typeof measureHits>[0];
    console.table(await (which === 'scale' ? measureScale : measureHits)(options));
  });

program
  .command('knowledge')
  .description("what a query of a pack costs and finds, with PARADE's validation pairs as the queries")
  .addArgument(oneOf('shipped', 'ranking', 'lexical', 'synthetic'))
  .option('--outlines <count>', 'the size of the synthetic pack', Number, 5_900_000)
  .option('--keep <dir>', 'build the packs in this folder, leave them there, and reuse a synthetic one')
  .action(async (which, options) => print(await (await import('./bench/knowledge.ts')).measurePack(which, options)));

program
  .command('experiments')
  .description('how often the report names a winner in seeded simulation, and how soon')
  .option('--runs <count>', 'experiments of each kind', wholeNumber, 500)
  .option('--labels <count>', 'labels after which one is given up', wholeNumber, 10_000)
  .action(async (options) =>
    console.table((await import('./bench/experiments/simulation.ts')).measureWinners(options)),
  );

await runScript(program);
