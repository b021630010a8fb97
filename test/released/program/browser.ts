import type * as Now from 'knowing/browser';
import { BrowserError, load } from 'knowing/browser';
import type * as Old from './shapes.js';
import type { Gives, Holds, Takes } from './shapes.js';

type Progress = { stage: string; loaded: number; total: number };

interface LoadOptions extends Old.CheckOptions, Old.Stoppable {
  url?: string | URL;
  artifacts?: string | URL;
  runtimes?: string | URL;
  key?: string;
  runtime?: 'webgpu' | 'wasm';
  verbose?: boolean;
  onProgress?: (progress: Progress) => void;
}

export type Claims = [
  Holds<Takes<Now.LoadOptions, LoadOptions>>,
  Holds<Takes<Now.CallOptions, Old.CheckOptions & Old.Stoppable>>,
  Holds<Takes<Now.CheckOptions, Old.CheckOptions>>,
  Holds<Takes<Now.GlossaryEntry, Old.GlossaryEntry>>,
  Holds<Takes<Now.Pair, Old.Pair>>,
  Holds<Takes<Now.PairInput, Old.PairInput>>,
  Holds<Takes<Now.Runtime, 'webgpu' | 'wasm'>>,
  Holds<Takes<Now.Warning, Old.Warning>>,
  Holds<Takes<Now.BrowserErrorCode, Old.ErrorCode | 'unauthorized' | 'runtime_failed'>>,
  Holds<Takes<Now.LoadProgress['stage'], 'downloading' | 'starting'>>,
  Holds<Gives<Now.LoadProgress, Progress>>,
  Holds<Gives<Now.Verdict, Old.Verdict>>,
  Holds<Gives<Now.Evidence, Old.Evidence>>,
  Holds<Gives<Now.ModelInfo, Old.ModelInfo>>,
  Holds<Gives<Now.Served, { id: string; served_by: 'browser' }>>,
];

export async function use(options: Now.LoadOptions, call: Now.CallOptions) {
  const knowing: Now.Knowing = (await load(options)) ?? (await load());
  const pairs: readonly Now.PairInput[] = [['a', 'b'], { text_a: 'a', text_b: 'b' }];
  [
    await knowing.check('a', 'b'),
    await knowing.check('a', 'b', call),
    ...(await knowing.checkMany(pairs)),
    ...(await knowing.checkMany(pairs, call)),
  ] satisfies (Now.Verdict & Now.Served)[];
  [knowing.runtime, knowing.whyNotWebGpu, knowing.model] satisfies [Now.Runtime, string | undefined, Now.ModelInfo];
  knowing.close();
  return new BrowserError('runtime_failed', 'A message.', { cause: 1 }) satisfies Error & {
    code: Now.BrowserErrorCode;
  };
}
