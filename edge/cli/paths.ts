// Which arguments name what a command reads, and which name what it writes.
import { join } from 'node:path';
import type { Command } from 'commander';
import { PACKAGE_ARTIFACTS } from '../node/host.ts';
import { checkOutputs, type NamedPaths } from '../node/overwrites.ts';
import type { BundleFlags } from './bundle-flags.ts';

/** Anything else in an artifacts folder is the user's own, such as an earlier report. */
const ARTIFACTS = ['manifest.json', 'models', 'knowledge', 'glossary.json', 'collections'];

/** No model's id holds a slash, so a name with one is a folder. */
export const isFolderName = (name: string): boolean => /[/\\]/.test(name);

export const artifactsIn = (folders: string[]): NamedPaths => ({
  'a file of the artifacts folder': folders.flatMap((folder) => ARTIFACTS.map((name) => join(folder, name))),
});

export const inputsOf = ({ glossary, collection, faq }: BundleFlags): NamedPaths => ({
  'the glossary': glossary,
  'a collection': [...(collection?.values() ?? [])],
  'an FAQ': [...(faq?.values() ?? [])],
});

/** Runs before every command. */
export function refuseOverwrites(command: Command): Promise<void> {
  const flags = command.optsWithGlobals();
  const { artifacts = PACKAGE_ARTIFACTS, models = [], report, kept, removed, checkpoint } = flags;
  const inputs = {
    'the input': [command.registeredArguments[0]?.name() === 'file' ? command.args[0] : [], flags.in ?? []].flat(),
    'the file of --against': flags.against,
    'the keys': flags.keys,
    ...inputsOf(flags),
    ...artifactsIn([artifacts, ...models.filter(isFolderName)]),
  };
  return checkOutputs(inputs, { '--report': report, '--kept': kept, '--removed': removed, '--checkpoint': checkpoint });
}
