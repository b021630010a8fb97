import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Argument, Command } from 'commander';
import { PUBLIC_SETS, type PublicSet, type PublicSetName } from '../training/data/catalogue.ts';
import { fetchFile, GITHUB } from '../training/data/fetch/download.ts';
import { SOURCES } from '../training/data/fetch/sources.ts';
import { TEXT_FOLDER } from '../training/data/texts.ts';

const NAMES = Object.keys(PUBLIC_SETS) as PublicSetName[];

const TEXT = `${TEXT_FOLDER} (unlabelled Chinese text, to pre-train ELMo)
  Terms: those of the text that you choose. Wikipedia's are CC-BY-SA.
  Not fetched: put plain text or WikiExtractor's output in ${join(process.env.KNOWING_DATA ?? '$KNOWING_DATA', TEXT_FOLDER)}. See docs/training.md.`;

const command = new Command('npm run data --')
  .description('Fetches the public data sets into the folder KNOWING_DATA, checks their hashes and prints their terms.')
  .addArgument(new Argument('[sets...]', 'only these sets').choices(NAMES))
  .option('--mirror <url>', 'a server that has the files at OWNER/REPOSITORY/COMMIT/PATH', GITHUB)
  .option('--terms', 'print the terms and fetch nothing')
  .parse();
const { mirror, terms } = command.opts<{ mirror: string; terms?: true }>();

if (!process.env.KNOWING_DATA && !terms) {
  command.error('KNOWING_DATA is not set. Set it to the folder that should hold the data, outside the repository.');
}
if (!/^https?:$/.test(URL.parse(mirror)?.protocol ?? ''))
  command.error(`--mirror needs an http(s) URL, not ${mirror}.`);

const incomplete: PublicSetName[] = [];
for (const name of command.args.length > 0 ? new Set(command.args as PublicSetName[]) : NAMES) {
  const folder = resolve(process.env.KNOWING_DATA ?? '', PUBLIC_SETS[name].folder);
  console.log(describe(name, process.env.KNOWING_DATA ? folder : join('$KNOWING_DATA', PUBLIC_SETS[name].folder)));
  if (!terms && !(await fetchSet(name, folder))) incomplete.push(name);
}
if (command.args.length === 0) console.log(TEXT);
if (incomplete.length > 0) {
  command.error(
    `Incomplete: ${incomplete.join(', ')}. Run the command again to fetch only what is missing, or try --mirror.`,
  );
}

function describe(name: PublicSetName, folder: string): string {
  const { licence, commercial, application, files }: PublicSet = PUBLIC_SETS[name];
  const use = commercial === null ? 'not stated' : commercial ? 'allowed' : 'not allowed';
  const lines = [name, `Terms: ${licence}. Commercial use: ${use}.`];
  if (application && !files.every((file) => existsSync(join(folder, file)))) {
    lines.push(`Not fetched. ${application}`, `Then put ${files.join(', ')} in ${folder}.`);
  }
  return lines.join('\n  ');
}

/** One file that fails does not stop the others. */
async function fetchSet(name: PublicSetName, folder: string): Promise<boolean> {
  let complete = true;
  for (const source of SOURCES[name] ?? []) {
    const outcome = await fetchFile(source, folder, mirror).catch((error: Error) => {
      complete = false;
      return `failed: ${error.message}.`;
    });
    console.error(`  ${source.file}: ${outcome}`);
  }
  return complete;
}
