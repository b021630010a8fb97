import { lookup } from 'node:dns/promises';
import { BlockList } from 'node:net';
import { hashKey, MIN_SECRET_LENGTH, parseKeys, type StoredKey } from '../api/access/keys.ts';
import type { Access } from '../api/deployment.ts';
import { readText } from '../node/inputs.ts';

export interface AccessOptions {
  /** The address to listen on. */
  host: string;
  /** What the Worker sends as its key. */
  secret?: string;
  /** A file that `npm run keys` wrote. */
  keys?: string;
}

async function isLoopback(host: string): Promise<boolean> {
  const loopback = new BlockList();
  loopback.addSubnet('127.0.0.0', 8);
  loopback.addAddress('::1', 'ipv6');
  // Node takes an empty host for every address.
  const addresses = host === '' ? [] : await lookup(host, { all: true });
  return (
    addresses.length > 0 && addresses.every(({ address, family }) => loopback.check(address, `ipv${family as 4 | 6}`))
  );
}

async function sharedKey(secret: string): Promise<StoredKey> {
  if (secret.length >= MIN_SECRET_LENGTH) return { name: 'origin-secret', sha256: await hashKey(secret) };
  throw new Error(`ORIGIN_SECRET must have at least ${MIN_SECRET_LENGTH} characters. Try "openssl rand -hex 32".`);
}

/** An origin with a secret or a file of keys demands a key. Without either it is open, and so must be on loopback. */
export async function originAccess({ host, secret = '', keys: file }: AccessOptions): Promise<Access> {
  const anonymous = secret === '' && file === undefined;
  if (anonymous && !(await isLoopback(host))) {
    throw new Error(`Listening on "${host}" needs a key. Set ORIGIN_SECRET, or pass --keys FILE.`);
  }
  const keys = file === undefined ? [] : parseKeys(await readText(file), file);
  if (secret !== '') keys.push(await sharedKey(secret.trim()));
  return { keys, anonymous, limiters: {} };
}
