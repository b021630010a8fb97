// What passes between a page and its web worker.
import type { ErrorCode } from '../core/errors.ts';
import type { FaqEntry, FaqMatch, FaqMatchOptions } from '../core/tasks/faq.ts';
import type { CheckOptions, ModelInfo, Pair, Verdict } from '../core/types.ts';

export type Runtime = 'webgpu' | 'wasm';

export interface LoadProgress {
  /** `starting` follows the last byte, while the runtime builds the graphs. */
  stage: 'downloading' | 'starting';
  /** Bytes so far, and in all. Files that were cached count for neither. */
  loaded: number;
  total: number;
}

export interface Setup {
  /** The addresses of the artifacts folder and of the folder with the runtimes, each ending in a slash. */
  artifacts: string;
  runtimes: string;
  key?: string;
  runtime: Runtime;
  verbose?: boolean;
  defaults: CheckOptions;
}

export interface Methods {
  load(setup: Setup): Promise<{ model: ModelInfo; models: ModelInfo[] }>;
  checkMany(pairs: Pair[], options: CheckOptions): Promise<Verdict[]>;
  /** An FAQ stays in the worker, under the id that the page gives it. */
  fitFaq(id: string, entries: readonly FaqEntry[], options: CheckOptions): Promise<void>;
  matchFaq(id: string, text: string, options: FaqMatchOptions): Promise<FaqMatch>;
  dropFaq(id: string): Promise<void>;
}

export interface Call {
  id: number;
  method: keyof Methods;
  args: unknown[];
}

/** Core's codes, with `unauthorized` for a missing or wrong key and `runtime_failed` for what this browser cannot do. */
export type BrowserErrorCode = ErrorCode | 'unauthorized' | 'runtime_failed';

export type Reply =
  | { id: number; result: unknown }
  | { id: number; error: { code: BrowserErrorCode; message: string } }
  | { progress: LoadProgress };

/** A load or a check that failed. The message names the cause and the cure. */
export class BrowserError extends Error {
  override readonly name = 'BrowserError';
  readonly code: BrowserErrorCode;

  constructor(code: BrowserErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
