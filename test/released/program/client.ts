import type * as Now from 'knowing/client';
import { ApiError, createClient, KnowingError } from 'knowing/client';
import type * as Old from './shapes.js';
import type { Gives, Holds, Takes } from './shapes.js';

type CallOptions = Old.CheckOptions & Old.Stoppable & { user?: string };
type Fetch = (url: string, init: RequestInit) => Promise<Response>;
type Transport = { url: string | URL; key?: string; retries?: number; timeoutMs?: number; fetch?: Fetch };
type Details = { code: string; status?: number; requestId?: string; retryAfter?: number; fits?: number };
type Interval = { value: number; low: number; high: number };
type Differences = (Interval & { arm: string; against: string })[];
type Counts = 'share' | 'units' | 'exposures' | 'pairs' | 'errors' | 'tokens' | 'labelled_units' | 'labels';

type Arm = Record<Counts | 'compared_units', number> &
  Record<'error_rate' | 'tokens_per_pair' | 'agreement', number | null> & {
    name: string;
    model: string;
    versions: string[];
    accuracy: Interval | null;
  };

interface Report extends Record<'name' | 'mode' | 'state' | 'conclusion', string> {
  format: number;
  sample: number;
  since: string | null;
  winner: string | null;
  alpha: number;
  arms: Arm[];
  differences: Differences;
  sample_ratio: { p_value: number; mismatch: boolean } | null;
  history: { labelled_units: number; accuracy: (number | null)[]; differences: Differences }[];
}

export type Claims = [
  Holds<Takes<Now.ClientOptions, Transport & Omit<CallOptions, 'signal'>>>,
  Holds<Takes<Now.CallOptions, CallOptions>>,
  Holds<Takes<Now.CheckOptions, Old.CheckOptions>>,
  Holds<Takes<Now.GlossaryEntry, Old.GlossaryEntry>>,
  Holds<Takes<Now.Pair, Old.Pair>>,
  Holds<Takes<Now.Served['served_by'], 'edge' | 'origin'>>,
  Holds<Gives<Now.Served, Old.Served & { experiment?: { name: string; arm: string } }>>,
  Holds<Gives<Now.Verdict, Old.Verdict>>,
  Holds<Gives<Now.ModelInfo, Old.ModelInfo>>,
  Holds<Gives<Now.Ranked, Old.Ranked>>,
  Holds<Gives<Now.Duplicates, Old.Duplicates>>,
  Holds<Gives<Now.Matches, Old.Matches>>,
  Holds<Gives<Now.Match, Old.Matches['matches'][0]>>,
  Holds<Gives<Now.ExperimentReport, Report>>,
  Holds<Gives<ApiError, Details>>,
];

export async function use(options: Now.ClientOptions, call: Now.CallOptions, details: Details, signal: AbortSignal) {
  const client: Now.Client = createClient(options);
  const texts: readonly string[] = ['a', 'b'];
  const pairs: readonly Old.PairInput[] = [['a', 'b'], { text_a: 'a', text_b: 'b' }];
  const list: Now.RemoteCollection = client.collection('faq');
  [
    await client.check('a', 'b'),
    await client.check('a', 'b', call),
    ...(await client.checkMany(pairs)),
    ...(await client.checkMany(pairs, call)),
  ] satisfies (Now.Verdict & Now.Served)[];
  [await client.rank('a', texts), await client.rank('a', texts, { ...call, topN: 1 })] satisfies Now.Ranked[][];
  [await client.dedupe(texts), await client.dedupe(texts, call)] satisfies (Now.Duplicates & Now.Served)[];
  [await list.match('a'), await list.match('a', { topN: 1, user: 'u', signal })] satisfies (Now.Matches & Now.Served)[];
  (await client.models()) satisfies Now.ModelInfo[];
  [client.feedback('id', true), client.feedback('id', 0, { signal })] satisfies Promise<void>[];
  [await client.experiment('name'), await client.experiment('name', { signal })] satisfies Now.ExperimentReport[];
  return [new ApiError('A message.', details, { cause: 1 }), new KnowingError('unknown_model', '')] satisfies Error[];
}
