import type * as Now from 'knowing';
import { KnowingError, load } from 'knowing';
import type * as Old from './shapes.js';
import type { Gives, Holds, Takes } from './shapes.js';

type LibraryOptions = Omit<Old.CheckOptions, 'glossary'> & { glossary?: string | readonly Old.GlossaryEntry[] };
type LoadOptions = LibraryOptions & { artifacts?: string; runtime?: 'wasm' | 'native'; threads?: number };
type CallOptions = LibraryOptions & Old.Stoppable;
type DedupeOptions = CallOptions & { checkpoint?: string; onProgress?: (done: number, total: number) => void };
type MatchOptions = Omit<CallOptions, 'model' | 'version' | 'glossary'> & { topN?: number };

export type Claims = [
  Holds<Takes<Now.LibraryOptions, LibraryOptions>>,
  Holds<Takes<Now.LoadOptions, LoadOptions>>,
  Holds<Takes<Now.CallOptions, CallOptions>>,
  Holds<Takes<Now.DedupeCallOptions, DedupeOptions>>,
  Holds<Takes<Now.MatchCallOptions, MatchOptions>>,
  Holds<Takes<Now.CheckOptions, Old.CheckOptions>>,
  Holds<Takes<Now.GlossaryEntry, Old.GlossaryEntry>>,
  Holds<Takes<Now.Pair, Old.Pair>>,
  Holds<Takes<Now.PairInput, Old.PairInput>>,
  Holds<Takes<Now.Runtime, 'wasm' | 'native'>>,
  Holds<Takes<Now.Warning, Old.Warning>>,
  Holds<Takes<Now.ErrorCode, Old.ErrorCode>>,
  Holds<Gives<Now.Verdict, Old.Verdict>>,
  Holds<Gives<Now.Evidence, Old.Evidence>>,
  Holds<Gives<Now.UnmatchedWords, Old.UnmatchedWords>>,
  Holds<Gives<Now.Served, { id: string; served_by: 'local' }>>,
  Holds<Gives<Now.ModelInfo, Old.ModelInfo>>,
  Holds<Gives<Now.Ranked, Old.Ranked>>,
  Holds<Gives<Now.Duplicates, Old.Duplicates>>,
  Holds<Gives<Now.DuplicateGroup, Old.Duplicates['groups'][0]>>,
  Holds<Gives<Now.DuplicatePairs, Old.DuplicatePairs>>,
  Holds<Gives<Now.DuplicatePair, Old.DuplicatePairs['pairs'][0]>>,
  Holds<Gives<Now.Matches, Old.Matches>>,
  Holds<Gives<Now.Match, Old.Matches['matches'][0]>>,
];

export async function use(options: Now.LoadOptions, call: Now.CallOptions, dedupe: Now.DedupeCallOptions) {
  const knowing: Now.Knowing = (await load(options)) ?? (await load());
  const texts: readonly string[] = ['a', 'b'];
  const pairs: readonly Now.PairInput[] = [['a', 'b'], { text_a: 'a', text_b: 'b' }];
  const list: Now.Collection<Now.Matches & Now.Served> = knowing.collection(texts, { strict: true });
  const error: Error & { code: Now.ErrorCode } = new KnowingError('invalid_field', 'A message.', { cause: 1 });
  [
    await knowing.check('a', 'b'),
    await knowing.check('a', 'b', call),
    ...(await knowing.checkMany(pairs)),
    ...(await knowing.checkMany(pairs, call)),
  ] satisfies (Now.Verdict & Now.Served)[];
  [await knowing.rank('a', texts), await knowing.rank('a', texts, { ...call, topN: 1 })] satisfies Now.Ranked[][];
  [await knowing.dedupe(texts), await knowing.dedupe(texts, dedupe)] satisfies (Now.Duplicates & Now.Served)[];
  (await knowing.duplicatePairs(texts, dedupe)) satisfies Now.DuplicatePairs & Now.Served;
  [await list.match('a'), await list.match('a', { topN: 1, strict: true })] satisfies (Now.Matches & Now.Served)[];
  [await list.add('c'), list.size, list.remove(0), list.ready()] satisfies [number, number, boolean, Promise<void>];
  knowing.collection(texts) satisfies Now.Collection;
  [knowing.runtime, await knowing.models()] satisfies [Now.Runtime, Now.ModelInfo[]];
  return error;
}
