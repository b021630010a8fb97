import type { CheckOptions, Pair, Verdict } from '../../core/types.ts';
import type { Client } from '../../library/client.ts';
import type { Knowing } from '../../library/library.ts';
import type { Runtime } from '../../node/host.ts';
import { tellTerms } from './terms.ts';

/** The flags that every command takes. */
export interface GlobalFlags extends Omit<CheckOptions, 'version' | 'glossary'> {
  glossary?: string;
  glossaryEncoding?: string;
  artifacts?: string;
  runtime?: Runtime;
  url?: string;
  key?: string;
}

/** What the library and the HTTP client both do. */
export interface Scorer {
  check(a: string, b: string): Promise<Verdict>;
  checkMany(pairs: readonly Pair[]): Promise<Verdict[]>;
}

/** Here, enough for every core and few enough for steady progress; as many as a server takes, since it counts requests. */
export const pairsPerCall = ({ url }: GlobalFlags): number => (url === undefined ? 128 : 256);

async function optionsOf(flags: GlobalFlags): Promise<CheckOptions> {
  const { model, threshold, strict, ignore, verify, explain, glossary, glossaryEncoding } = flags;
  const options = { model, threshold, strict, ignore, verify, explain };
  if (glossary === undefined) return options;
  const { readGlossary } = await import('../../tables/glossary.ts');
  return { ...options, glossary: await readGlossary(glossary, glossaryEncoding) };
}

export async function openLibrary(flags: GlobalFlags): Promise<Knowing> {
  const { artifacts, runtime } = flags;
  return (await import('../../library/library.ts')).load({ ...(await optionsOf(flags)), artifacts, runtime });
}

async function openClient(url: string, flags: GlobalFlags): Promise<Client> {
  return (await import('../../library/client.ts')).createClient({ ...(await optionsOf(flags)), url, key: flags.key });
}

/** The server at `--url`, or else the models on this machine. */
export const openService = (flags: GlobalFlags): Promise<Knowing | Client> =>
  flags.url === undefined ? openLibrary(flags) : openClient(flags.url, flags);

/** The same, telling the terms of each model that answers. */
export async function openScorer(flags: GlobalFlags): Promise<Scorer> {
  const service = await openService(flags);
  const told = (verdicts: Verdict[]): Promise<Verdict[]> => tellTerms(service, verdicts).then(() => verdicts);
  return {
    check: async (a, b) => (await told([await service.check(a, b)]))[0],
    checkMany: async (pairs) => told(await service.checkMany(pairs)),
  };
}
