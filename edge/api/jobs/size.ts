import { DEFINITION_TOKENS, DEFINITIONS_A_PAIR } from '../../core/knowledge/glossary/glossary.ts';
import type { Engine, ModelInfo } from '../../core/types.ts';
import { LEAST_TOKEN_LIMIT } from '../limits.ts';
import type { Job } from './job.ts';

/**
 * What keys are charged for verifying a token, in tokens of knowing-bert's first stage. The verifier has twice the
 * layers, so this is the cost of the two readings that formats 1 and 2 may give a pair. Format 3 reads it once.
 */
const VERIFIER_COST = 4;

/** A query is encoded once but compared with each document, so a short one counts for at least this much of its pair. */
const LEAST_SHARE_OF_PAIR = 1 / 4;

export interface Size {
  /** Each text once, and a pair for no more than the model reads of it. Past the limit it is a lower bound. */
  tokens: number;
  cost: number;
  /** The most tokens that a request may run here on this model. */
  limit: number;
  /** How many of the first items are within the limit. */
  fits: number;
}

export function costOf(tokens: number, verify = true, tokenCost = 1): number {
  return tokens * (tokenCost + (verify ? VERIFIER_COST : 0));
}

/** BiMPM has no verifier. */
const isVerified = ({ encoder }: ModelInfo): boolean => encoder !== 'bimpm';
const fullCostOf = (model: ModelInfo): number => costOf(1, isVerified(model), model.token_cost);

/** A dearer model than the default gets fewer tokens, so that its largest request does no more work. */
function limitFor(model: ModelInfo, standard: ModelInfo, maxTokens: number): number {
  const scaled = Math.floor((maxTokens * fullCostOf(standard)) / fullCostOf(model));
  return Math.min(maxTokens, Math.max(LEAST_TOKEN_LIMIT, scaled));
}

/** Measures a job with the tokenizer alone, and stops at the item that passes the model's part of `maxTokens`. */
export async function sizeOf(engine: Engine, { items, query, options }: Job, maxTokens: number): Promise<Size> {
  const [queryTokens = 0] = await engine.countTokens(query === undefined ? [] : [query], options);
  const models = await engine.models();
  const model = models.find(({ id }) => id === options.model) ?? models[0];
  const limit = limitFor(model, models[0], maxTokens);
  // A joint encoder reads the query again with every item.
  const repeated = model.encoder === 'joint' ? queryTokens : 0;
  // A request's own definitions are encoded anew each time, as far as its items retrieve them.
  let definitions = options.glossary?.filter(({ definition }) => definition).length ?? 0;
  let tokens = queryTokens - repeated;
  let fits = 0;
  for (const texts of items) {
    const [first = 0, second = repeated] = await engine.countTokens(texts, options);
    const retrieved = Math.min(definitions, DEFINITIONS_A_PAIR);
    definitions -= retrieved;
    const leastWithQuery = Math.ceil(Math.min(first + queryTokens, model.max_tokens) * LEAST_SHARE_OF_PAIR);
    tokens += Math.max(Math.min(first + second, model.max_tokens), leastWithQuery) + retrieved * DEFINITION_TOKENS;
    if (tokens > limit) break;
    fits++;
  }
  return { tokens, cost: costOf(tokens, isVerified(model) && options.verify, model.token_cost), limit, fits };
}
