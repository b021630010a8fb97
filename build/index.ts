// Builds a knowledge pack. docs/knowledge.md is the manual.
import { rm } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { draftFolderOf } from '../edge/node/outputs.ts';
import { protectInputs } from '../edge/node/overwrites.ts';
import { startProgress } from '../edge/node/progress.ts';
import { DEFAULT_ENCODER, openEncoder } from '../training/knowledge/encoder.ts';
import { assertComplete, describeParts, gatherParts } from '../training/knowledge/gather.ts';
import { type Job, readJob, runJob } from '../training/knowledge/job.ts';
import { LAYOUTS, type LayoutName } from '../training/knowledge/layout.ts';
import { assertReplaceable, mergeParts } from '../training/knowledge/merge.ts';
import { listFiles } from '../training/knowledge/sources/sources.ts';
import { runScript } from './process/script.ts';

interface Options {
  out: string;
  withText?: boolean;
  onlyTerms?: boolean;
  urlPrefix?: string;
  terms?: string;
  encoder: string;
  vectors: boolean;
  layout?: LayoutName;
  job?: Job['share'];
  merge?: boolean;
}

function parseShare(value: string): Job['share'] {
  const [number, of] = /^(\d+)\/(\d+)$/.exec(value)?.slice(1).map(Number) ?? [];
  if (number >= 1 && number <= of) return { number, of };
  throw new InvalidArgumentError('Write the second of eight jobs as 2/8.');
}

async function indexInto(folder: string, sources: string[], options: Options): Promise<Job> {
  const written = [options.out, folder, draftFolderOf(options.out)];
  const files = await listFiles(sources, written);
  await protectInputs({ 'a source': files.map(({ path }) => path) }, { '--out': written });
  const encoder = options.vectors ? await openEncoder(options.encoder) : undefined;
  const progress = startProgress('Indexing');
  const job = await runJob(files, folder, {
    encoder,
    withText: options.withText,
    onlyTerms: options.onlyTerms,
    urlPrefix: options.urlPrefix,
    sources: sources.map((source) => (source === '-' ? 'standard input' : basename(resolve(source)))),
    share: options.job ?? { number: 1, of: 1 },
    onProgress: progress.update,
  }).finally(() => progress.stop());
  if (job.reused > 0) console.error(`Resumed: ${job.reused} of ${job.parts.length} parts were already built.`);
  return job;
}

async function merge(jobs: Job[], { out, terms, layout }: Options): Promise<void> {
  assertComplete(jobs);
  const parts = await gatherParts(jobs);
  console.log(describeParts(parts));
  const sources = [...new Set(jobs.flatMap((job) => job.sources))];
  console.error('Merging');
  const files = Object.values((await mergeParts(parts, out, { ...jobs[0].settings, sources, terms, layout })).files);
  const megabytes = files.reduce((sum, file) => sum + file.bytes, 0) / 1e6;
  console.log(`Wrote ${out}: ${megabytes.toFixed(1)} MB in ${files.length} data files.`);
}

async function index(sources: string[], options: Options): Promise<void> {
  if (options.job) {
    console.log(describeParts(await gatherParts([await indexInto(options.out, sources, options)])));
    console.log(`Wrote ${options.out}. Give every job's folder to --merge.`);
    return;
  }
  await assertReplaceable(options.out);
  if (options.merge) return merge(await Promise.all(sources.map(readJob)), options);
  const scratch = `${resolve(options.out)}.parts`;
  await merge([await indexInto(scratch, sources, options)], options);
  await rm(scratch, { recursive: true });
}

const command = new Command('npm run index --')
  .description('Builds a knowledge pack. Run the same command again to resume.')
  .argument('<source...>', 'dumps, JSON Lines, folders of notes, or - for standard input')
  .requiredOption('--out <dir>', 'the folder of the pack')
  .option('--with-text', 'keep the start of each lead, for the evidence')
  .option('--only-terms', 'leave out people, places and works, and keep one article of a title')
  .option('--url-prefix <url>', 'link an outline that has no URL to this, followed by its title')
  .option('--terms <text>', "the sources' licence, for the manifest and the card")
  .option('--encoder <model>', 'a folder, or a name on the hub', DEFAULT_ENCODER)
  .option('--no-vectors', 'build the lexical index alone, which no model can use')
  .addOption(new Option('--layout <name>', 'small files or ranged reads (default: by size)').choices(LAYOUTS))
  .addOption(
    new Option('--job <i/n>', 'build one share of the parts into --out, and stop')
      .argParser(parseShare)
      .conflicts(['terms', 'layout']),
  )
  .addOption(
    new Option('--merge', 'the sources are folders that --job wrote; merge them into a pack').conflicts([
      'job',
      'withText',
      'onlyTerms',
      'urlPrefix',
      'encoder',
      'vectors',
    ]),
  )
  .action(index);

// npm runs scripts in the project's root, and the user's paths start from where they typed the command.
process.chdir(process.env.INIT_CWD ?? '.');
await runScript(command);
