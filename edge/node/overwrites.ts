// Refuses, before long work starts, an output that would destroy an input or another output.
import { fstatSync, type Stats } from 'node:fs';
import { access, constants, readdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { KnowingError } from '../core/errors.ts';
import { destinationOf, isStream, unwritable } from './outputs.ts';

/** Paths, under the name that a message gives them: a flag, or words such as "the glossary". */
export type NamedPaths = Record<string, string | readonly string[] | undefined>;

const entriesOf = (paths: NamedPaths): [name: string, path: string][] =>
  Object.entries(paths).flatMap(([name, some]) => [some ?? []].flat().map((path): [string, string] => [name, path]));

const statsOf = (path: string): Promise<Stats | undefined> => stat(path).catch(() => undefined);

/** The same for every name and link of one file. */
const identityOf = ({ dev, ino }: Stats): string => `${dev}:${ino}`;

const refusal = (message: string): KnowingError => new KnowingError('invalid_field', message);

/** The identities of a file, or of a folder and all below it. `-` is standard input. */
async function contentsOf(path: string, found = new Set<string>()): Promise<Set<string>> {
  const stats = path === '-' ? fstatSync(0) : await statsOf(path);
  if (!(stats?.isFile() || stats?.isDirectory()) || found.has(identityOf(stats))) return found;
  found.add(identityOf(stats));
  const names = stats.isDirectory() ? await readdir(path).catch(() => []) : [];
  await Promise.all(names.map((name) => contentsOf(join(path, name), found)));
  return found;
}

/** Throws if writing any of `outputs` would change one of `inputs`. Either may be a folder, and need not exist. */
export async function protectInputs(inputs: NamedPaths, outputs: NamedPaths): Promise<void> {
  const written = new Map<string, [flag: string, path: string]>();
  for (const output of entriesOf(outputs)) {
    for (const identity of await contentsOf(output[1])) written.set(identity, output);
  }
  for (const [name, input] of written.size > 0 ? entriesOf(inputs) : []) {
    for (const identity of await contentsOf(input)) {
      const [flag, path] = written.get(identity) ?? [];
      if (flag) throw refusal(`${flag} would overwrite ${name}, ${path}. Write somewhere else.`);
    }
  }
}

/** The file's identity, or its path while it has none. The new file is made beside the old, so the folder counts too. */
async function writableFile(path: string, stats?: Stats): Promise<string> {
  const destination = await destinationOf(path);
  await access(dirname(destination), constants.W_OK);
  if (stats) await access(destination, constants.W_OK);
  return stats ? identityOf(stats) : destination;
}

/** Throws unless each flag's file can be written, and neither it nor standard output is an input or another output. */
export async function checkOutputs(inputs: NamedPaths, outputs: NamedPaths): Promise<void> {
  const owners = new Map([
    [identityOf(fstatSync(2)), 'standard error'],
    [identityOf(fstatSync(1)), 'standard output'],
  ]);
  for (const [flag, path] of entriesOf(outputs)) {
    const stats = await statsOf(path);
    if (path === '-' || !/[^/]$/.test(path) || stats?.isDirectory()) {
      throw refusal(`${flag} needs the name of a file, not "${path}".`);
    }
    if (stats && isStream(path, stats)) continue;
    const identity = await writableFile(path, stats).catch((cause) => Promise.reject(unwritable(path, cause)));
    const owner = owners.get(identity);
    if (owner) throw refusal(`${flag} would overwrite ${owner}, ${path}. Name another file.`);
    owners.set(identity, `the file of ${flag}`);
  }
  // After `>` the shell has emptied the file already. After `>>` there is still something to save.
  await protectInputs(inputs, { ...outputs, 'The output': fstatSync(1).size > 0 ? '/dev/stdout' : undefined });
}
