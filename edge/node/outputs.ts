import { fstatSync } from 'node:fs';
import { access, constants, stat, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { KnowingError } from '../core/errors.ts';

function unwritable(path: string, cause: NodeJS.ErrnoException): never {
  const reason = cause.code === 'ENOENT' ? 'its folder does not exist' : cause.message;
  throw new KnowingError('invalid_field', `${path} cannot be written: ${reason}.`, { cause });
}

/** The same for every name and link of one file. */
async function identityOf(path: string): Promise<string> {
  const stats = path === '-' ? fstatSync(0) : await stat(path).catch(() => undefined);
  return stats?.isFile() ? `${stats.dev}:${stats.ino}` : resolve(path);
}

/** Before long work starts: that the file of each flag can be written, and is neither the input nor another's. */
export async function checkTargets(input: string, targets: Record<string, string | undefined>): Promise<void> {
  const owners = new Map([[await identityOf(input), 'the input']]);
  for (const [flag, path] of Object.entries(targets)) {
    if (path === undefined) continue;
    const stats = await stat(path).catch(() => undefined);
    if (path === '' || path === '-' || stats?.isDirectory()) {
      throw new KnowingError('invalid_field', `${flag} needs the name of a file, not "${path}".`);
    }
    const identity = await identityOf(path);
    const owner = owners.get(identity);
    if (owner) throw new KnowingError('invalid_field', `${flag} would overwrite ${owner}, ${path}. Name another file.`);
    owners.set(identity, `the file of ${flag}`);
    await access(stats ? path : dirname(path), constants.W_OK).catch((cause) => unwritable(path, cause));
  }
}

export async function writeTarget(path: string, content: string | Iterable<string>): Promise<void> {
  await writeFile(path, content).catch((cause) => unwritable(path, cause));
}
