import type { Engine } from '../core/types.ts';
import type { Job } from './jobs.ts';

/** The cost of a token, in tokens of the default model's first stage. The verifier reads a pair twice, with twice the layers. */
const FIRST_STAGE_COST = 1;
const VERIFIER_COST = 4;

/** How many items are counted at once. Counting stops with the group in which the limit is passed. */
const GROUP = 32;

export interface Size {
  /** Each text once, and a pair for no more than the model reads of it. Past the limit it is a lower bound. */
  tokens: number;
  cost: number;
  /** How many of the first items are within the limit. */
  fits: number;
}

export function costOf(tokens: number, verify = true): number {
  return tokens * (FIRST_STAGE_COST + (verify ? VERIFIER_COST : 0));
}

/** Measures a job with the tokenizer alone. */
export async function sizeOf(engine: Engine, { items, shared, options }: Job, maxTokens: number): Promise<Size> {
  let [tokens = 0] = await engine.countTokens(shared === undefined ? [] : [shared], options);
  const models = await engine.models();
  const { max_tokens } = models.find(({ id }) => id === options.model) ?? models[0];
  let fits = 0;
  for (let start = 0; start < items.length && tokens <= maxTokens; start += GROUP) {
    const group = items.slice(start, start + GROUP);
    const counts = await engine.countTokens(group.flat(), options);
    for (const texts of group) {
      const whole = counts.splice(0, texts.length).reduce((sum, count) => sum + count, 0);
      tokens += Math.min(whole, max_tokens);
      if (tokens <= maxTokens) fits++;
    }
  }
  return { tokens, cost: costOf(tokens, options.verify), fits };
}
