import { type Command, Option } from 'commander';
import type { RunOptions } from '../origin/run.ts';
import { wholeNumber } from './arguments.ts';
import { type BundleFlags, byOption, collectionOption, faqOption } from './bundle-flags.ts';

/** `--port`, else `PORT`, else `fallback`. */
export function portOption(fallback: number): Option {
  const option = new Option('--port <port>', 'the port; 0 takes a free one');
  return option.env('PORT').argParser(wholeNumber(0, 65_535)).default(fallback);
}

/** Adds `knowing serve`. The server's code is imported only when it runs. */
export function registerServe(program: Command): void {
  program
    .command('serve')
    .description('serve the HTTP API on Node, on CUDA where there is a GPU')
    .addOption(portOption(8788))
    .option('--host <address>', 'where to listen; anything but loopback needs a key', '127.0.0.1')
    .option('--keys <file>', 'demand one of the keys in this file, which "npm run keys" writes')
    .option('--artifacts <dir>', 'serve the models in this folder')
    .option('--releases <dir>', 'serve the live release of this folder, and take up each new one')
    .addOption(collectionOption())
    .addOption(faqOption())
    .addOption(byOption())
    .addOption(new Option('--device <device>', 'what runs the models').choices(['auto', 'cuda', 'cpu']).default('auto'))
    .addOption(
      new Option('--on-device <models>', 'which model browsers may download; "public" is none that holds your own data')
        .choices(['public', 'any', 'off'])
        .default('public'),
    )
    .option('--threads <count>', 'how many of the CPU cores the models may use', wholeNumber(1, 1024))
    .option('--queue-tokens <count>', 'tokens that may be in flight before requests get a 429', wholeNumber(1))
    .option('--batch-tokens <count>', 'the most tokens that requests share in one run of a model', wholeNumber(1))
    .option(
      '--drain-seconds <seconds>',
      'how long requests may take to finish after SIGTERM',
      wholeNumber(0, 86_400),
      30,
    )
    .addHelpText(
      'after',
      '\nSet ORIGIN_SECRET to demand it as a key. A Worker with the same secret can then route here.',
    )
    .action(async (_, command: Command) => {
      const { runOrigin } = await import('../origin/run.ts');
      const flags = command.optsWithGlobals<RunOptions & BundleFlags>();
      if (flags.releases !== undefined && (flags.glossary ?? flags.collection ?? flags.faq) !== undefined) {
        command.error('error: a release brings its own glossary and collections. Name them in release.config.json.');
      }
      const artifacts = await (await import('./bundle.ts')).artifactsToServe(flags);
      const options = { ...flags, artifacts, secret: process.env.ORIGIN_SECRET };
      await runOrigin(options).catch((error) => command.error(`error: ${error.message}`));
    });
}
