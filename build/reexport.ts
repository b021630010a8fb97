// npm run reexport: brings a folder's graphs up to date after a change to the exporter, without training.
import { Command } from 'commander';
import { PACKAGE_ARTIFACTS } from '../edge/node/host.ts';
import { reexport } from '../training/export/reexport.ts';
import { runScript } from './process/script.ts';

await runScript(
  new Command('npm run reexport --')
    .argument('[artifacts]', "the folder to rewrite (default: the project's own)")
    .action(async (artifacts: string = PACKAGE_ARTIFACTS) => {
      for (const [id, version] of await reexport(artifacts)) console.log(`${id} is version ${version}.`);
    }),
);
