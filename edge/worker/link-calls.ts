// What a Worker that holds a model offers to the public Worker through a service binding.
import type { ModelName } from '../core/artifacts/model.ts';
import { KnowingError } from '../core/errors.ts';
import type { Scorer, ScorerOptions } from '../core/models/family.ts';
import type { Judgement } from '../core/models/knowing/verifier.ts';
import type { Pair } from '../core/types.ts';

/** Workers are deployed one after the other, so each side of a link may meet the other's earlier format. */
export const LINK_FORMAT = 2;

/** An error loses its class as it crosses a binding, so one that the owner can cure comes as a value. */
export type Outcome<T> = { value: T } | { failure: string };

/** One request's calls of one model. Each of the three loads what it needs, if the isolate has not. */
export interface Calls {
  format: typeof LINK_FORMAT;
  count(texts: readonly string[]): Promise<Outcome<number[]>>;
  start(options: ScorerOptions): Promise<Outcome<Scorer>>;
  startVerifier(): Promise<Outcome<{ judge(pairs: readonly Pair[]): Promise<Judgement[]> }>>;
}

export interface ModelBinding {
  /** A Worker of format 1 does not see the second argument, and answers in its own format. */
  open(name: ModelName, format: number): Promise<Calls | { format?: undefined }>;
}

export async function outcomeOf<T>(work: Promise<T>): Promise<Outcome<T>> {
  try {
    return { value: await work };
  } catch (error) {
    if (error instanceof KnowingError) return { failure: error.message };
    throw error;
  }
}

export function valueIn<T>(outcome: Outcome<T>): T {
  if ('failure' in outcome) throw new KnowingError('artifact_unavailable', outcome.failure);
  return outcome.value;
}
