// npm run evaluate -- TABLE: the tables of docs/quality.md and docs/papers.md, as Markdown.
import { Argument, Command } from 'commander';
import { readCatalogue } from '../edge/core/artifacts/model.ts';
import type { Host } from '../edge/core/host.ts';
import { openPack, type Pack } from '../edge/core/knowledge/pack.ts';
import { nodeHost, PACKAGE_ARTIFACTS } from '../edge/node/host.ts';
import { loadSet } from '../training/data/sets.ts';
import { termPairs } from '../training/data/terms.ts';
import { paradeTable } from '../training/evaluate/parade.ts';
import { termsTable } from '../training/evaluate/terms.ts';
import { importModel } from '../training/export/draft.ts';
import { DEFAULT_PACK, RECIPES, TERM_PAIRS } from '../training/recipes/recipes.ts';
import { enterNativeProcess } from './process/native.ts';
import { runScript } from './process/script.ts';

await enterNativeProcess();
const program = new Command('npm run evaluate --')
  .option('--artifacts <folder>', 'where the models and the pack are', PACKAGE_ARTIFACTS)
  .option('--runs <folder>', "where checkpoints and the verifier's judgements are kept", 'runs');

async function setting(): Promise<{ host: Host; runs: string }> {
  const { artifacts, runs } = program.opts();
  return {
    host: await nodeHost({ artifacts, threads: Number(process.env.TF_NUM_INTRAOP_THREADS) || undefined }),
    runs,
  };
}

const defaultPack = ({ read }: Host): Promise<Pack> => openPack(read, `knowledge/${DEFAULT_PACK}`);

program
  .command('peers [model]')
  .description('a model beside embedding cosine, and on the behavioural suite as real messages are dressed')
  .action(async (model?: string) => {
    const { host, runs } = await setting();
    const { peerTables } = await import('../training/evaluate/peers.ts');
    console.log(await peerTables(host, model, RECIPES['knowing-bert'].test, runs));
  });

program
  .command('versus <first> <second>')
  .description('two models on the same test pairs')
  .action(async (first: string, second: string) => {
    const { host, runs } = await setting();
    const { versusTable } = await import('../training/evaluate/versus.ts');
    console.log(await versusTable(host, [first, second], RECIPES['knowing-albert'].test, runs));
  });

program
  .command('languages')
  .description('knowing-multi in each language, beside the cosine of its checkpoint')
  .action(async () => {
    const { host, runs } = await setting();
    const { languageTable } = await import('../training/evaluate/languages.ts');
    console.log(await languageTable(host, RECIPES['knowing-multi'], runs));
  });

program
  .command('parade')
  .description("every model of the folder beside the paper's rows")
  .action(async () => {
    const { host, runs } = await setting();
    console.log(await paradeTable(host, (await readCatalogue(host.read)).models, runs));
  });

program
  .command('terms')
  .description('the default model on pairs that turn on a term, with its pack and with an empty one')
  .action(async () => {
    const { host, runs } = await setting();
    const { test } = await termPairs(await defaultPack(host), { test: TERM_PAIRS.test });
    const kinds = Map.groupBy(test, ({ kind }) => `from the leads: ${kind}s`);
    console.log(
      await termsTable(
        host,
        new Map([['written', await loadSet('terms', 'test')], ['from the leads', test], ...kinds]),
        runs,
      ),
    );
  });

program
  .command('ablations')
  .description("trains the default's heads with no knowledge, knowledge only, their average and the gate")
  .action(async () => {
    const { host, runs } = await setting();
    const { ablationTable } = await import('../training/evaluate/ablations.ts');
    const { model } = await importModel(host.read, 'knowing-bert');
    const retriever = await defaultPack(host);
    const parade = {
      train: await loadSet('parade', 'train'),
      validation: await loadSet('parade', 'validation'),
      test: await loadSet('parade', 'test'),
    };
    const terms = await termPairs(retriever, { ...TERM_PAIRS, train: parade.train.length });
    for (const [name, pairs] of Object.entries({ terms, parade }))
      console.log(`${await ablationTable(model, name, pairs, { retriever, runs })}\n`);
  });

program
  .command('knowledge')
  .description("refits the default model's heads with other rankings, or swaps its pack for one twice the size")
  .addArgument(new Argument('<trial>').choices(['refit', 'swap']))
  .action(async (trial: string) => {
    const { refitTable, swapTable } = await import('../training/evaluate/knowledge.ts');
    console.log(await (trial === 'refit' ? refitTable : swapTable)({ ...(await setting()), threads: 1 }));
  });

await runScript(program);
