// npm run keys: makes and revokes API keys. Only their hashes are kept.
import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { formatKeys, keyNameSchema } from '../edge/api/keys.ts';
import { KEY_FILE, makeKey, readKeyFile, writeKeyFile } from './serving/key-file.ts';
import { runScript } from './serving/script.ts';
import { MAIN_CONFIG, wrangler } from './serving/wrangler.ts';

/** Cloudflare's limit on one secret. */
const SECRET_BYTES = 5000;
const TO_APPLY = 'It takes effect after "npm run keys -- push" on Cloudflare, and after a restart elsewhere.';

async function create(file: string, name: string, admin?: boolean): Promise<void> {
  const { error } = keyNameSchema.safeParse(name);
  if (error) throw new Error(`"${name}" cannot name a key: ${error.issues[0].message}.`);
  const keys = await readKeyFile(file);
  if (keys.some((key) => key.name === name))
    throw new Error(`A key is named ${name}. Revoke it, or choose another name.`);
  const { key, stored } = await makeKey(name, admin);
  await writeKeyFile(file, [...keys, stored]);
  console.log(key);
  console.error(`Copy this key now: ${file} keeps only its hash. ${TO_APPLY}`);
}

async function revoke(file: string, name: string): Promise<void> {
  const keys = await readKeyFile(file);
  const kept = keys.filter((key) => key.name !== name);
  if (kept.length === keys.length) throw new Error(`${file} has no key named ${name}. See "npm run keys -- list".`);
  await writeKeyFile(file, kept);
  console.error(`Revoked ${name}. ${TO_APPLY}`);
}

async function list(file: string): Promise<void> {
  for (const { name, admin } of await readKeyFile(file)) console.log(admin ? `${name} (admin)` : name);
}

async function push(file: string): Promise<void> {
  if (!existsSync(file))
    throw new Error(`${file} does not exist, and pushing no keys would revoke them all. Restore it.`);
  const secret = formatKeys(await readKeyFile(file));
  if (secret.length > SECRET_BYTES) {
    throw new Error(`The keys take ${secret.length} bytes, and a Worker's secret holds ${SECRET_BYTES}. Revoke some.`);
  }
  wrangler(['secret', 'put', 'API_KEYS', '--config', MAIN_CONFIG], secret);
}

const program = new Command('npm run keys --').option('--file <path>', 'where the hashes are kept', KEY_FILE);
const file = (): string => program.opts().file;
program
  .command('create <name>')
  .description('make a key and print it, once')
  .option('--admin', 'let it use the admin routes too')
  .action((name, { admin }) => create(file(), name, admin));
program
  .command('revoke <name>')
  .description('remove a key')
  .action((name) => revoke(file(), name));
program
  .command('list')
  .description("print the keys' names")
  .action(() => list(file()));
program
  .command('push')
  .description("replace the deployed Worker's keys with these")
  .action(() => push(file()));
await runScript(program);
