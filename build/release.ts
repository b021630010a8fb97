// zx build/release.ts, or npm run release. docs/release.md is the manual.
import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command, Option } from 'commander';
import type { Profile } from '../training/recipes/recipe.ts';
import { CONFIG_FILE, type Config, readConfig } from './release/config.ts';
import { Locked, withLock } from './release/lock.ts';

const EXIT = { failed: 1, refused: 2, locked: 3 };

interface Options {
  config: string;
  releases?: string;
  profile: Profile;
  dryRun?: boolean;
  fresh?: boolean;
  rollback?: string | true;
  status?: boolean;
}

async function run(config: Config, { profile, dryRun = false, fresh = false }: Options): Promise<void> {
  const { runRelease } = await import('./release/run.ts');
  const { outcome, summary, report } = await runRelease(config, { profile, dryRun, fresh });
  if (outcome === 'failed') console.error(`error: ${summary}`);
  else console.log(summary);
  console.log(`The report is ${join(report, 'report.md')}`);
  if (outcome === 'failed' || outcome === 'refused') process.exitCode = EXIT[outcome];
}

async function rollBack(config: Config, target: string | true): Promise<void> {
  const { rollBack } = await import('./release/publish.ts');
  console.log(await rollBack(config, target === true ? undefined : target));
}

async function showStatus(config: Config): Promise<void> {
  const { describeReleases, overdueSchedule } = await import('./release/status.ts');
  console.log(await describeReleases(config.releases));
  const warning = await overdueSchedule(config);
  if (warning) console.log(`\n${warning}`);
}

/** Each action's code is imported when it runs, since wrangler alone takes a second to load. */
async function release(options: Options): Promise<void> {
  const { releases, rollback, status } = options;
  const config = await readConfig(options.config);
  if (releases !== undefined) config.releases = resolve(releases);
  if (status) return showStatus(config);
  await withLock(config.releases, () => (rollback === undefined ? run(config, options) : rollBack(config, rollback)));
}

/** zx leaves its own name and flags before this file's. */
function ownArguments(): string[] {
  const at = process.argv.findIndex((arg) => existsSync(arg) && realpathSync(arg) === import.meta.filename);
  return process.argv.slice(at + 1);
}

const args = ownArguments();
// npm runs scripts in the project's root, and the user's paths start from where they typed the command.
if (process.env.npm_lifecycle_event === 'release') process.chdir(process.env.INIT_CWD ?? '.');

const notARun = ['profile', 'dryRun', 'fresh'];
await new Command('npm run release --')
  .description('Takes in what is new, retrains, and publishes what passes the gate. A run that was stopped resumes.')
  .addOption(new Option('--profile <size>', 'how much to train').choices(['smoke', 'cpu', 'gpu']).default('cpu'))
  .option('--dry-run', 'go through every stage, and publish nothing')
  .option('--fresh', 'skip no stage, and resume none')
  .option('--config <file>', 'the settings', CONFIG_FILE)
  .option('--releases <dir>', "where releases, reports and work are kept, in place of the settings' folder")
  .addOption(new Option('--rollback [release]', 'return to the release before, or to this one').conflicts(notARun))
  .addOption(
    new Option('--status', 'list the releases, and say if a run is overdue').conflicts([...notARun, 'rollback']),
  )
  .action(release)
  .parseAsync(args, { from: 'user' })
  .catch((error) => {
    console.error(`error: ${error.message}`);
    process.exitCode = error instanceof Locked ? EXIT.locked : EXIT.failed;
  });
