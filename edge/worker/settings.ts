import { z } from 'zod';
import { MIN_SECRET_LENGTH, parseKeys, type StoredKey } from '../api/access/keys.ts';
import type { RateLimiter, Settings } from '../api/deployment.ts';
import { experimentsSchema } from '../api/experiments/declaration.ts';
import { LEAST_TOKEN_LIMIT } from '../api/limits.ts';
import type { Breaker } from '../api/origin/breaker.ts';
import { linkOrigin } from '../api/origin/link.ts';
import { Problem } from '../api/problem.ts';
import type { Database } from '../api/records/database.ts';

/** The optional D1 binding. */
export const DATABASE_BINDING = 'DB';

/** wrangler.toml gives numbers and switches as such, but the dashboard and .dev.vars give strings. */
const flag = z.union([z.boolean(), z.stringbool()], 'must be true or false');
const whole = (min: number): z.ZodType<number> =>
  z.coerce.number(`must be a whole number from ${min} up`).int().min(min);
/** Coercion would take an empty string for 0. */
const numeric = (schema: z.ZodNumber): z.ZodType<number> =>
  z.preprocess((value) => (typeof value === 'string' && value.trim() !== '' ? Number(value) : value), schema);
const limiter = z.custom<RateLimiter>().optional();

function isSafeOrigin(url: string): boolean {
  if (!URL.canParse(url)) return false;
  const { protocol, hostname } = new URL(url);
  return protocol === 'https:' || (protocol === 'http:' && ['127.0.0.1', 'localhost', '[::1]'].includes(hostname));
}

export const retentionDaysSchema = numeric(z.number('must be a number of days above 0').positive()).default(30);

const envSchema = z
  .object({
    ALLOW_ANONYMOUS: flag,
    API_KEYS: z.string().default(''),
    EDGE_MAX_TOKENS: whole(LEAST_TOKEN_LIMIT),
    EDGE_MAX_RERANK_TOKENS: whole(LEAST_TOKEN_LIMIT).optional(),
    EDGE_BUDGET: whole(0),
    ORIGIN_URL: z
      .string()
      .refine((url) => url === '' || isSafeOrigin(url), 'must be an https:// address')
      .default(''),
    ORIGIN_SECRET: z.string().trim().default(''),
    ORIGIN_TIMEOUT_MS: whole(1),
    ORIGIN_MODELS: z.string().default(''),
    ORIGIN_ALLOW_ANONYMOUS: flag,
    EXPERIMENT: z.string("must be an experiment's name").trim().default(''),
    EXPERIMENTS: experimentsSchema.default([]),
    FEEDBACK_SAMPLE: numeric(z.number('must be a number from 0 to 1').min(0).max(1)).default(1),
    STORE_TEXTS: flag.default(false),
    RETENTION_DAYS: retentionDaysSchema,
    [DATABASE_BINDING]: z.custom<Database>().optional(),
    LIMIT_ANONYMOUS: limiter,
    LIMIT_KEYED: limiter,
    LIMIT_LARGE: limiter,
    LIMIT_HUGE: limiter,
  })
  .refine(({ ORIGIN_URL, ORIGIN_SECRET }) => ORIGIN_URL === '' || ORIGIN_SECRET.length >= MIN_SECRET_LENGTH, {
    path: ['ORIGIN_SECRET'],
    error: `must have at least ${MIN_SECRET_LENGTH} characters when ORIGIN_URL is set`,
  })
  .refine(({ EXPERIMENT, EXPERIMENTS }) => EXPERIMENT === '' || EXPERIMENTS.some(({ name }) => name === EXPERIMENT), {
    path: ['EXPERIMENT'],
    error: 'must be empty, or the name of one of EXPERIMENTS',
    when: ({ issues }) => issues.length === 0,
  });

function keysOf(text: string): StoredKey[] {
  try {
    return text === '' ? [] : parseKeys(text, "The Worker's secret API_KEYS");
  } catch (error) {
    throw new Problem('misconfigured', (error as Error).message);
  }
}

/** Read for each request: Cloudflare may keep an isolate when only a secret changes, as it does when a key is revoked. */
export function readSettings(bindings: unknown, breaker: Breaker): Settings {
  const { data: env, error } = envSchema.safeParse(bindings);
  if (error)
    throw new Problem(
      'misconfigured',
      `The Worker's setting ${error.issues[0].path.join('.')} ${error.issues[0].message}.`,
    );
  const origin = { url: env.ORIGIN_URL, secret: env.ORIGIN_SECRET, timeoutMs: env.ORIGIN_TIMEOUT_MS };
  return {
    access: {
      keys: keysOf(env.API_KEYS),
      anonymous: env.ALLOW_ANONYMOUS,
      limiters: {
        anonymous: env.LIMIT_ANONYMOUS,
        keyed: env.LIMIT_KEYED,
        large: env.LIMIT_LARGE,
        huge: env.LIMIT_HUGE,
      },
    },
    routing: {
      maxTokens: env.EDGE_MAX_TOKENS,
      maxRerankTokens: env.EDGE_MAX_RERANK_TOKENS,
      budget: env.EDGE_BUDGET,
      origin: origin.url === '' ? undefined : linkOrigin(origin, breaker),
      originModels: env.ORIGIN_MODELS.split(/[\s,]+/).filter(Boolean),
      anonymousOrigin: env.ORIGIN_ALLOW_ANONYMOUS,
    },
    experiments: { declared: env.EXPERIMENTS, running: env.EXPERIMENTS.find(({ name }) => name === env.EXPERIMENT) },
    records: env.DB && {
      database: env.DB,
      feedbackSample: env.FEEDBACK_SAMPLE,
      storeTexts: env.STORE_TEXTS,
      retentionDays: env.RETENTION_DAYS,
    },
  };
}
