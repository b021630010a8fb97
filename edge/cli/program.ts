// Every command and flag. A command's code is imported when it runs, so that none pays for another's start-up.
import { createRequire } from 'node:module';
import { Command, Option } from 'commander';
import { INPUT_FORMATS } from '../tables/rows.ts';
import { columns, delimiter, fraction, ignorables, oneColumn, oneFile, twoNames, wholeNumber } from './arguments.ts';
import { byOption, collectionOption, faqOption, glossaryEncodingOption, glossaryOption } from './bundle-flags.ts';
import { refuseOverwrites } from './paths.ts';
import { registerServe } from './serve.ts';

const FILE = 'CSV, TSV, JSON Lines, a JSON array or .xlsx; - for standard input';

function readsFile(command: Command): Command {
  return command
    .optionsGroup('Reading the file:')
    .addOption(new Option('--input-format <format>', 'where the file does not show it').choices(INPUT_FORMATS))
    .option('--encoding <name>', 'such as windows-1252 or gb18030')
    .option('--delimiter <character>', 'what separates the columns', delimiter)
    .addOption(new Option('--quotes <kind>', 'whether quotes wrap cells or are text').choices(['csv', 'literal']))
    .option('--sheet <name>', "a workbook's sheet, by name or by number from 1")
    .option('--no-header', 'the first row is data; columns are named by number, from 1');
}

function readsPairs(command: Command): Command {
  return readsFile(command)
    .option('--text-a <column>', 'the column of the first text')
    .option('--text-b <column>', 'the column of the second text');
}

export function readsLabelledPairs(command: Command): Command {
  return readsPairs(command)
    .option('--label <column>', 'the column of the label: 1/0, true/false or yes/no')
    .option('--group <column>', 'rows that share its value are resampled together');
}

/** A text may start with a dash, but one that looks just like a flag is taken for a mistyped one. */
function textsOf(command: Command, count: number, expected: string): string[] {
  const { args } = command;
  const end = process.argv.indexOf('--');
  const literal = end < 0 ? [] : process.argv.slice(end + 1);
  const before = args.slice(0, args.length - literal.length).filter((arg) => arg !== '--');
  const flag = before.find((arg) => /^--?[a-z][\w-]*(=\S*)?$/i.test(arg));
  if (flag) command.error(`error: unknown option '${flag}'. If it is a text, put -- before the texts.`);
  const texts = [...before, ...literal];
  if (texts.length === count) return texts;
  return command.error(`error: ${command.name()} takes ${expected}, not ${texts.length}. Put each in quotes.`);
}

function registerCheck(program: Command): void {
  const command: Command = program
    .command('check')
    .description('say whether two texts mean the same')
    .argument('<a>', 'a text')
    .argument('<b>', 'another text')
    .option('--json', 'print the result as JSON')
    .option('--explain', 'add the evidence')
    .allowUnknownOption()
    .allowExcessArguments()
    .action(async () => {
      const [a, b] = textsOf(command, 2, 'two texts');
      await (await import('./commands/check.ts')).check(a, b, command.optsWithGlobals());
    });
}

function registerScore(program: Command): void {
  const command: Command = program
    .command('score')
    .description("give a result for each pair of a file, beside the row's own columns")
    .argument('<file>', FILE)
    .addOption(new Option('--format <format>', 'of the output').choices(['jsonl', 'csv']).default('jsonl'))
    .option('--explain', 'add the evidence')
    .action(async (file) => (await import('./commands/score.ts')).score(file, command.optsWithGlobals()));
  readsPairs(command);
}

function registerEval(program: Command): void {
  const command: Command = program
    .command('eval')
    .description('measure the model on labelled pairs, or an FAQ on labelled messages, and find a threshold')
    .argument('<file>', FILE)
    .option('--json', 'print the figures as JSON')
    .option('--precision <share>', 'also find the threshold that gives this precision, such as 0.99', fraction)
    .option('--mistakes <count>', 'how many of the worst mistakes to list', wholeNumber(0), 10)
    .option('--report <file>', 'also write an HTML page with plots')
    .action(async (file, { in: faq, by, text }) => {
      if (faq !== undefined) return (await import('./commands/faq.ts')).evaluateFaq(file, command.optsWithGlobals());
      if ((by ?? text) !== undefined) command.error('error: --by and --text are for an FAQ. Name it with --in.');
      await (await import('./commands/eval.ts')).evaluateFile(file, command.optsWithGlobals());
    });
  readsLabelledPairs(command)
    .optionsGroup("Measuring an FAQ, where --label is each message's intent, and is empty when it is out of scope:")
    .addOption(new Option('--in <file>', 'the FAQ').conflicts(['report', 'textA', 'textB', 'group']))
    .addOption(byOption())
    .option('--text <column>', 'the column of the texts, in either file that has it', oneColumn);
}

function registerCompare(program: Command): void {
  const command: Command = program
    .command('compare')
    .description('compare two models on labelled pairs')
    .argument('<file>', FILE)
    .requiredOption('--models <a,b>', 'two model ids, or paths of artifacts folders such as ./tuned', twoNames)
    .option('--json', 'print the comparison as JSON')
    .option('--disagreements <count>', 'how many to list; --json gives all', wholeNumber(0), 10)
    .action(async (file) => (await import('./commands/compare.ts')).compare(file, command.optsWithGlobals()));
  readsLabelledPairs(command);
}

function registerDedupe(program: Command): void {
  const command: Command = program
    .command('dedupe')
    .description('find groups of rows that mean the same, or the rows that are already in another file')
    .argument('<file>', `plain lines, ${FILE}`)
    .option('--json', 'print the groups as JSON, by index')
    .option('--kept <file>', 'write the rows that are not duplicates')
    .option('--removed <file>', 'write the duplicates, each beside the text that was kept')
    .option('--report <file>', 'write an HTML page with the groups, the least sure first')
    .option('--against <file>', 'find the rows that are already in this file, such as leaks between splits', oneFile)
    .addOption(
      new Option('--pairs', 'list pairs of duplicates instead of groups; slower').conflicts([
        'kept',
        'removed',
        'against',
      ]),
    )
    .option('--checkpoint <file>', 'record the work here, and go on from it after a stop')
    .action(async (file) => (await import('./commands/dedupe.ts')).dedupeFile(file, command.optsWithGlobals()));
  readsFile(command)
    .option('--text <column>', 'a column, or a path such as fields.body; repeat it to compare several', columns)
    .option('--against-text <column>', 'the same for the file of --against, where its names differ', columns)
    .option('--against-sheet <name>', 'the sheet of the file of --against');
}

function registerMatch(program: Command): void {
  const command: Command = program
    .command('match')
    .description('find the entries of a list that mean the same as a text; with --by, answer from an FAQ')
    .argument('<text>', 'a text')
    .requiredOption('--in <file>', `the list: plain lines, ${FILE}`)
    .addOption(byOption())
    .option('--top <count>', 'the most matches to give (default: 3)', wholeNumber(1))
    .option('--json', 'print the matches as JSON, each with its row')
    .allowUnknownOption()
    .allowExcessArguments()
    .action(async () => {
      const [text] = textsOf(command, 1, 'one text');
      if (command.opts().by === undefined)
        await (await import('./commands/match.ts')).matchFile(text, command.optsWithGlobals());
      else await (await import('./commands/faq.ts')).matchInFaq(text, command.optsWithGlobals());
    });
  readsFile(command).option('--text <column>', "the column of the list's texts", oneColumn);
}

function registerBundle(program: Command): void {
  const command: Command = program
    .command('bundle')
    .description('copy the models to a folder, with a glossary, FAQs and collections, for a deployment')
    .requiredOption('--out <dir>', 'a new folder, or an earlier bundle')
    .addOption(collectionOption())
    .addOption(faqOption())
    .addOption(byOption())
    .action(async ({ out }) => {
      await (await import('./bundle.ts')).writeBundle(out, command.optsWithGlobals());
      console.error(`The bundle is in ${out}. Serve it with --artifacts.`);
    });
  readsFile(command).option('--text <column>', "the column of the lists' texts", oneColumn);
}

/** Of the flags that every command has, the only ones that mean something to these. */
const OWNERS_FLAGS = new Map([
  ['serve', ['artifacts', 'glossary', 'glossaryEncoding']],
  ['bundle', ['artifacts', 'glossary', 'glossaryEncoding', 'model', 'runtime']],
]);

/** A server's callers choose these for themselves, and `serve --key` must not seem to protect it. */
function refuseCallersFlags(program: Command, command: Command): void {
  const name = command.name();
  const allowed = OWNERS_FLAGS.get(name);
  if (!allowed) return;
  const given = Object.keys(program.opts()).filter((flag) => program.getOptionValueSource(flag) === 'cli');
  const stray = given.find((flag) => !allowed.includes(flag));
  if (stray) program.error(`error: ${name} has no option "${stray}". See: knowing ${name} --help`);
}

export function createProgram(): Command {
  const program = new Command('knowing')
    .description('Do these two texts mean the same? A calibrated verdict with its evidence.')
    .version(createRequire(import.meta.url)('../../package.json').version, '--version')
    .option('--model <id>', 'which model')
    .option('--threshold <score>', "replace the model's own threshold", fraction)
    .option('--strict', 'score 0 when numbers, identifiers or code differ (the default of dedupe)')
    .option('--no-strict', 'leave such differences to the model')
    .option('--ignore <kinds>', 'what does not count: ids, timestamps, or both with a comma between', ignorables)
    .option('--no-verify', 'skip the second model, which looks for reversals; faster')
    .addOption(glossaryOption())
    .addOption(glossaryEncodingOption())
    .addOption(new Option('--artifacts <dir>', 'use the models in this folder').conflicts('url'))
    .addOption(new Option('--runtime <name>', 'what runs the models').choices(['native', 'wasm']).conflicts('url'))
    .option('--url <url>', 'ask this server instead of running the models here')
    .addOption(new Option('--key <key>', "the server's API key").env('KNOWING_API_KEY'))
    .configureHelp({ showGlobalOptions: true })
    .hook('preAction', refuseCallersFlags)
    .hook('preAction', (_, command) => refuseOverwrites(command))
    .exitOverride();
  const scoring = [registerCheck, registerScore, registerEval, registerCompare, registerDedupe, registerMatch];
  for (const register of [...scoring, registerBundle, registerServe]) register(program);
  return program;
}
