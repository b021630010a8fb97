import { DEFINITION_TOKENS, DEFINITIONS_A_PAIR } from '../core/glossary/glossary.ts';
import type { Engine } from '../core/types.ts';
import type { Job } from './jobs.ts';

/** The cost of a token, in tokens of the first stage. The verifier has twice the layers and reads a pair twice. */
const FIRST_STAGE_COST = 1;
const VERIFIER_COST = 4;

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

/** Measures a job with the tokenizer alone, and stops at the item that passes `maxTokens`. */
export async function sizeOf(engine: Engine, { items, shared, options }: Job, maxTokens: number): Promise<Size> {
  let [tokens = 0] = await engine.countTokens(shared === undefined ? [] : [shared], options);
  const models = await engine.models();
  const { max_tokens } = models.find(({ id }) => id === options.model) ?? models[0];
  // A request's own definitions are encoded anew each time, as far as its items retrieve them.
  let definitions = options.glossary?.filter(({ definition }) => definition).length ?? 0;
  let fits = 0;
  for (const texts of items) {
    const [first, second = 0] = await engine.countTokens(texts, options);
    const retrieved = Math.min(definitions, DEFINITIONS_A_PAIR);
    definitions -= retrieved;
    tokens += Math.min(first + second, max_tokens) + retrieved * DEFINITION_TOKENS;
    if (tokens > maxTokens) break;
    fits++;
  }
  return { tokens, cost: costOf(tokens, options.verify), fits };
}
