import type { Context } from 'hono';
import type { ReadFile } from '../core/host.ts';
import type { Engine } from '../core/types.ts';
import type { Capacity } from './access/capacity.ts';
import type { StoredKey } from './access/keys.ts';
import type { Sharing } from './access/sharing.ts';
import type { Experiments } from './experiments/declaration.ts';
import type { OriginLink } from './origin/link.ts';
import type { ProblemCode } from './problem.ts';
import type { Records } from './records/database.ts';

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
  /** The same for a rerank request, which its client cannot split. It is never less than `maxTokens`. */
  maxRerankTokens?: number;
  /** The cost above which a request is large, and goes to the origin if there is one. */
  budget: number;
  origin?: OriginLink;
  /** Models that never run here. */
  originModels: readonly string[];
  /** Whether callers without a key reach the origin. */
  anonymousOrigin: boolean;
}

export interface Settings {
  access: Access;
  routing: Routing;
  experiments?: Experiments;
  /** Absent where there is no database. */
  records?: Records;
}

/**
 * One line for each request, and one with status 0 for each failure to record it. It holds nothing that a caller
 * wrote except the request id.
 */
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

/** Opens a file as a stream, since weights are too large to hold. Gives undefined when there is no such file. */
export type OpenFile = (path: string) => Promise<ReadableStream<Uint8Array> | undefined>;

/** What a host gives the playground's routes. Make one and keep it: what it may share is remembered. */
export interface Playground {
  /** Opens a file of the built page by its name. */
  openPage: OpenFile;
  openArtifact: OpenFile;
  read: ReadFile;
  /** @throws Problem when the setting is not valid. */
  sharing(): Sharing;
}

/** What a host gives the app with each request. */
export interface Deployment {
  place: Place;
  /** What runs the graphs, such as `wasm` or `cuda`. */
  device: string;
  engine: Engine;
  /** @throws Problem when a setting is not valid. */
  settings(): Settings;
  /** The id of the release that this host serves. */
  release?: string;
  /** The caller's network address, where anonymous callers are limited by it. */
  address?: string;
  /** The cost of the jobs in flight. */
  work: Capacity;
  /** The bytes of the request bodies in flight. */
  bodies: Capacity;
  /** The page at `/`, and the model that browsers may download. */
  playground?: Playground;
  log(entry: LogEntry): void;
  /** Lets other requests run, on a host whose thread long work would otherwise hold. */
  yieldTurn?(): Promise<void> | undefined;
  /** For a host that would end a request's work with its response. */
  waitUntil?(work: Promise<unknown>): void;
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
