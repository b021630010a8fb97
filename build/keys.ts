// npm run keys: makes, approves and revokes API keys. Only their hashes are kept.
import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { formatKeys, keyNameSchema, type StoredKey } from '../edge/api/access/keys.ts';
import { MAIN_CONFIG, wrangler } from './cloudflare/wrangler.ts';
import { KEY_FILE, makeKey, readKeyFile, writeKeyFile } from './keys/key-file.ts';
import { runScript } from './process/script.ts';

/** Cloudflare's limit on one secret. */
const SECRET_BYTES = 5000;
const TO_APPLY = 'It takes effect after "npm run keys -- push" on Cloudflare, and after a restart elsewhere.';

async function create(
  file: string,
  name: string,
  { admin, approved }: Record<string, boolean | undefined>,
): Promise<void> {
  const { error } = keyNameSchema.safeParse(name);
  if (error) throw new Error(`"${name}" cannot name a key: ${error.issues[0].message}.`);
  const keys = await readKeyFile(file);
  if (keys.some((key) => key.name === name))
    throw new Error(`A key is named ${name}. Revoke it, or choose another name.`);
  const { key, stored } = await makeKey(name, admin);
  await writeKeyFile(file, [...keys, { ...stored, approved }]);
  console.log(key);
  console.error(`Copy this key now: ${file} keeps only its hash. ${TO_APPLY}`);
}

/** Puts what `change` gives, a key or none, in the place of the one named. */
async function changeKey(file: string, name: string, change: (key: StoredKey) => StoredKey | []): Promise<void> {
  const keys = await readKeyFile(file);
  if (!keys.some((key) => key.name === name))
    throw new Error(`${file} has no key named ${name}. See "npm run keys -- list".`);
  await writeKeyFile(
    file,
    keys.flatMap((key) => (key.name === name ? change(key) : key)),
  );
}

async function approve(file: string, name: string, approved: boolean): Promise<void> {
  await changeKey(file, name, (key) => ({ ...key, approved: approved || undefined }));
  const effect = approved ? 'may join retraining, where STORE_TEXTS has kept their texts' : 'stay out of retraining';
  console.error(`The pairs that ${name} labels ${effect}.`);
}

async function revoke(file: string, name: string): Promise<void> {
  await changeKey(file, name, () => []);
  console.error(`Revoked ${name}. ${TO_APPLY}`);
}

async function list(file: string): Promise<void> {
  for (const { name, admin, approved } of await readKeyFile(file)) {
    const roles = [admin && 'admin', approved && 'approved'].filter(Boolean).join(', ');
    console.log(roles ? `${name} (${roles})` : name);
  }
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
  .option('--approved', 'let the pairs that it labels join retraining')
  .action((name, roles) => create(file(), name, roles));
program
  .command('approve <name>')
  .description('let the pairs that a key labels join retraining')
  .option('--undo', 'keep them out again')
  .action((name, { undo }) => approve(file(), name, !undo));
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
