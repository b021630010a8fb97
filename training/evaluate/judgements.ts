import { existsSync } from 'node:fs';
import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sha256 } from '../../edge/core/artifacts/files.ts';
import type { Host } from '../../edge/core/host.ts';
import { loadVerifier } from '../../edge/core/scorers/entailment.ts';
import type { Judgement, Verifier, VerifierName } from '../../edge/core/scorers/verifier.ts';
import type { Pair } from '../../edge/core/types.ts';

const keyOf = ({ text_a, text_b }: Pair): Promise<string> => sha256(Buffer.from(`${text_a}\n${text_b}`));

/**
 * A verifier that keeps its judgements in `runs`, by the hash of the pair. It is frozen and is most of the work of
 * calibrating and evaluating, so every model after the first, and a run that was killed, gets them for nothing.
 */
export async function rememberingVerifier(host: Host, name: VerifierName, runs: string): Promise<Verifier> {
  const path = join(runs, `judgements-${name.version}.jsonl`);
  await mkdir(runs, { recursive: true });
  // A kill can cut a line short, so each one starts with a line break and only whole ones count.
  const lines = existsSync(path) ? (await readFile(path, 'utf8')).split('\n') : [];
  const known = new Map<string, Judgement>(lines.filter((line) => line.endsWith('}]')).map((line) => JSON.parse(line)));
  const verifier = await loadVerifier(host, name);
  return {
    async judge(pairs) {
      const keys = await Promise.all(pairs.map(keyOf));
      const missing = [...keys.keys()].filter((index) => !known.has(keys[index]));
      const fresh = await verifier.judge(missing.map((index) => pairs[index]));
      const entries = missing.map((index, order): [string, Judgement] => [keys[index], fresh[order]]);
      for (const [key, judgement] of entries) known.set(key, judgement);
      await appendFile(path, entries.map((entry) => `\n${JSON.stringify(entry)}`).join(''));
      return keys.map((key) => known.get(key) as Judgement);
    },
  };
}
