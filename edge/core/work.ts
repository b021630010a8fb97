// What all the steps of one request share: what is known of each of its texts, and a way to give way or to stop.
import { LRUCache } from 'lru-cache';
import type { Host } from './host.ts';

/** The characters for which each kind of result is kept. A job on a large file forgets its oldest texts. */
const KEPT_CHARACTERS = 500_000;
/** What an entry costs beyond its text, in characters. */
const ENTRY_OVERHEAD = 32;

/**
 * Gives what `compute` gave the last time that it met this kind of result and this text, so that a text which is in
 * many pairs is cleaned, glossed and tokenized once. Calls that share a memo must share their glossary.
 */
export type Memo = <T extends NonNullable<unknown>>(kind: string, text: string, compute: () => T) => T;

export interface Work {
  memo: Memo;
  /** Awaited between two steps. It lets other requests run, and throws once the caller has aborted. */
  pause(): Promise<void>;
}

/** For a caller who meets each text once. */
export const NO_MEMO: Memo = (_kind, _text, compute) => compute();

export function createMemo(keptCharacters = KEPT_CHARACTERS): Memo {
  const kinds = new Map<string, LRUCache<string, NonNullable<unknown>>>();
  const sizeCalculation = (_: unknown, text: string): number => text.length + ENTRY_OVERHEAD;
  return <T extends NonNullable<unknown>>(kind: string, text: string, compute: () => T): T => {
    const kept = kinds.get(kind) ?? new LRUCache({ maxSize: keptCharacters, sizeCalculation });
    kinds.set(kind, kept);
    const result = (kept.get(text) as T | undefined) ?? compute();
    kept.set(text, result);
    return result;
  };
}

export function createWork(
  { yieldTurn }: Pick<Host, 'yieldTurn'>,
  { signal, memo = createMemo() }: { signal?: AbortSignal; memo?: Memo } = {},
): Work {
  return {
    memo,
    async pause() {
      await yieldTurn?.();
      signal?.throwIfAborted();
    },
  };
}

/** Maps items in order, with a pause before each. */
export async function mapWithPauses<In, Out>(
  { pause }: Pick<Work, 'pause'>,
  items: readonly In[],
  step: (item: In, index: number) => Out | Promise<Out>,
): Promise<Out[]> {
  const results: Out[] = [];
  for (const [index, item] of [...items].entries()) {
    await pause();
    results.push(await step(item, index));
  }
  return results;
}
