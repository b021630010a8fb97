import type { Context } from 'hono';
import type { Engine } from '../core/types.ts';
import type { Capacity } from './capacity.ts';
import type { StoredKey } from './keys.ts';
import type { OriginLink } from './origin-link.ts';
import type { ProblemCode } from './problem.ts';

export type Place = 'edge' | 'origin';

/** Cloudflare's rate-limit binding. */
export interface RateLimiter {
  limit(options: { key: string }): Promise<{ success: boolean }>;
}

/** Every request counts against `anonymous` or `keyed`, and a bigger one against `large` or `huge` too. */
export type Tier = 'anonymous' | 'keyed' | 'large' | 'huge';

export interface Access {
  keys: readonly StoredKey[];
  /** Whether a caller needs no key. */
  anonymous: boolean;
  limiters: Partial<Record<Tier, RateLimiter>>;
}

export interface Routing {
  /** The most tokens that one request may run here. */
  maxTokens: number;
  /** The cost above which a request is large, and goes to the origin if there is one. */
  budget: number;
  origin?: OriginLink;
  /** Models that never run here. */
  originModels: readonly string[];
  /** Whether callers without a key reach the origin. */
  anonymousOrigin: boolean;
}

/** One line for each request. It holds nothing that a caller wrote except the request id. */
export interface LogEntry {
  level: 'info' | 'warn' | 'error';
  request_id: string;
  method: string;
  /** The route's pattern, never the path that was asked for. */
  route: string;
  status: number;
  ms: number;
  code?: ProblemCode;
  /** The name of the caller's key. */
  key?: string;
  tokens?: number;
  served_by?: Place;
  /** What the owner needs to know of a failure on our side. */
  error?: string;
}

/** What a host gives the app with each request. */
export interface Deployment {
  place: Place;
  /** What runs the graphs, such as `wasm` or `cuda`. */
  device: string;
  engine: Engine;
  /** @throws Problem when a setting is not valid. */
  settings(): { access: Access; routing: Routing };
  /** The caller's network address, where anonymous callers are limited by it. */
  address?: string;
  /** The cost of the jobs in flight. */
  work: Capacity;
  /** The bytes of the request bodies in flight. */
  bodies: Capacity;
  log(entry: LogEntry): void;
}

export interface ApiEnv {
  Bindings: Deployment;
  Variables: {
    requestId: string;
    /** What the steps of a request add to its log entry. */
    notes: Partial<LogEntry>;
  };
}

export type ApiContext = Context<ApiEnv>;
