// What the verifier said of each pair, kept in `runs` by the pair's hash. It is most of the work of calibrating and
// evaluating, so a later run, or one that was killed, gets it for nothing.
import { existsSync } from 'node:fs';
import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { sha256 } from '../../edge/core/artifacts/files.ts';
import type { ModelName } from '../../edge/core/artifacts/model.ts';
import type { Host } from '../../edge/core/host.ts';
import { loadVerifier, type Verifier } from '../../edge/core/models/knowing/verifier.ts';
import type { Pair } from '../../edge/core/types.ts';

type Answering<Asked, Answer> = (pairs: readonly Asked[]) => Promise<Answer[]>;

const keyOf = ({ text_a, text_b }: Pair): Promise<string> => sha256(Buffer.from(`${text_a}\n${text_b}`));

async function remembering<Asked extends Pair, Answer extends object>(
  path: string,
  answer: Answering<Asked, Answer>,
): Promise<Answering<Asked, Answer>> {
  await mkdir(dirname(path), { recursive: true });
  // A kill can cut a line short, so each one starts with a line break and only whole ones count.
  const lines = existsSync(path) ? (await readFile(path, 'utf8')).split('\n') : [];
  const known = new Map<string, Answer>(lines.filter((line) => line.endsWith('}]')).map((line) => JSON.parse(line)));
  return async (pairs) => {
    const keys = await Promise.all(pairs.map(keyOf));
    const missing = [...keys.keys()].filter((index) => !known.has(keys[index]));
    const fresh = await answer(missing.map((index) => pairs[index]));
    const entries = missing.map((index, order): [string, Answer] => [keys[index], fresh[order]]);
    for (const [key, one] of entries) known.set(key, one);
    await appendFile(path, entries.map((entry) => `\n${JSON.stringify(entry)}`).join(''));
    return keys.map((key) => known.get(key) as Answer);
  };
}

export async function rememberingVerifier(host: Host, name: ModelName, runs: string): Promise<Verifier> {
  const verifier = await loadVerifier(host, name);
  return { judge: await remembering(join(runs, `logits-${name.version}.jsonl`), verifier.judge) };
}
