import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { formatKeys, hashKey, KEY_PREFIX, parseKeys, type StoredKey } from '../../edge/api/access/keys.ts';
import { readText } from '../../edge/node/inputs.ts';
import { replaceFile } from '../../edge/node/outputs.ts';
import { ROOT } from '../process/root.ts';

export const KEY_FILE = join(ROOT, 'keys.json');

/** A new key, and the form in which it is kept. */
export async function makeKey(name: string, admin = false): Promise<{ key: string; stored: StoredKey }> {
  const key = KEY_PREFIX + randomBytes(32).toString('base64url');
  return { key, stored: { name, sha256: await hashKey(key), ...(admin && { admin }) } };
}

/** A file that does not exist holds no keys. */
export async function readKeyFile(path: string): Promise<StoredKey[]> {
  return existsSync(path) ? parseKeys(await readText(path), path) : [];
}

/** Replaces the file in one step, so that a crash cannot lose the keys. */
export async function writeKeyFile(path: string, keys: readonly StoredKey[]): Promise<void> {
  await replaceFile(path, `${formatKeys(keys, 2)}\n`, { mode: 0o600 });
}
