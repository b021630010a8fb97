import type { Duplicates } from '../../core/tasks/dedupe.ts';
import type { CheckOptions, Pair, Verdict } from '../../core/types.ts';
import type { Runtime } from '../host.ts';
import type { DedupeCallOptions } from '../library.ts';

/** The flags that every command takes. */
export interface GlobalFlags extends Omit<CheckOptions, 'version'> {
  artifacts?: string;
  runtime?: Runtime;
  url?: string;
  key?: string;
}

/** What the library and the HTTP client both do. */
export interface Scorer {
  check(a: string, b: string): Promise<Verdict>;
  checkMany(pairs: readonly Pair[]): Promise<Verdict[]>;
  dedupe(texts: readonly string[], options?: DedupeCallOptions): Promise<Duplicates>;
}

/** Few enough here for steady progress; as many as a server takes, since it counts requests. */
export const pairsPerCall = ({ url }: GlobalFlags): number => (url === undefined ? 32 : 256);

/** The server at `--url`, or else the models on this machine. */
export async function openScorer(flags: GlobalFlags): Promise<Scorer> {
  const { model, threshold, strict, verify, explain, artifacts, runtime, url, key } = flags;
  const options = { model, threshold, strict, verify, explain };
  if (url === undefined) return (await import('../library.ts')).load({ ...options, artifacts, runtime });
  return (await import('../../api/client.ts')).createClient({ ...options, url, key });
}
