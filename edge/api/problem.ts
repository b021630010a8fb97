import { z } from 'zod';
import { KnowingError } from '../core/errors.ts';
import { TextTooLong } from '../core/text/clean.ts';

/** Every error of the API by its stable code. */
export const PROBLEMS = {
  invalid_json: { status: 400, title: 'The body is not JSON' },
  unauthorized: { status: 401, title: 'The key is missing or not valid' },
  not_found: { status: 404, title: 'No such route' },
  unknown_collection: { status: 404, title: 'No such collection' },
  unknown_faq: { status: 404, title: 'No such FAQ' },
  unknown_answer: { status: 404, title: 'This caller got no such answer' },
  unknown_experiment: { status: 404, title: 'No such experiment' },
  no_database: { status: 404, title: 'This server keeps no feedback' },
  method_not_allowed: { status: 405, title: 'The route takes another method' },
  too_large: { status: 413, title: 'The request is too large' },
  invalid_field: { status: 422, title: 'A field is not valid' },
  unknown_model: { status: 422, title: 'No such model' },
  unknown_version: { status: 422, title: 'That version is not served' },
  rate_limited: { status: 429, title: 'Too many requests', retryAfter: 60 },
  queue_full: { status: 429, title: "The origin's queue is full", retryAfter: 1 },
  internal_error: { status: 500, title: 'The server failed' },
  artifact_unavailable: { status: 503, title: 'A model is not available', retryAfter: 5 },
  origin_unavailable: { status: 503, title: 'The origin is not available', retryAfter: 5 },
  database_unavailable: { status: 503, title: 'The database is not available', retryAfter: 5 },
  overloaded: { status: 503, title: 'The server is busy', retryAfter: 1 },
  misconfigured: { status: 503, title: 'A setting is not valid', retryAfter: 60 },
} satisfies Record<string, ProblemKind>;

/** What servers log for a client that left before its answer. Nobody receives it. */
export const CLIENT_LEFT = 499;

interface ProblemKind {
  status: number;
  title: string;
  retryAfter?: number;
}

export type ProblemCode = keyof typeof PROBLEMS;

/** A refusal. Its message is the answer's `detail`, and names the cause and the cure. */
export class Problem extends Error {
  override readonly name = 'Problem';
  readonly code: ProblemCode;
  /** With `too_large`: how many of the list's first items would be taken. */
  readonly fits?: number;

  constructor(code: ProblemCode, detail: string, fits?: number) {
    super(detail);
    this.code = code;
    this.fits = fits;
  }
}

export function busy(place: 'edge' | 'origin'): Problem {
  return place === 'origin'
    ? new Problem('queue_full', 'The origin has as much work waiting as it takes. Try again in a moment.')
    : new Problem('overloaded', 'This server has as much work in flight as it takes. Try again in a moment.');
}

/** What a caller may be told of any failure. */
export function asProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof TextTooLong) return new Problem('too_large', error.message);
  if (error instanceof KnowingError) return new Problem(error.code, error.message);
  return new Problem('internal_error', "The server failed. Its owner can find this request's id in the log.");
}

export const problemAnswer = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.enum(Object.keys(PROBLEMS) as ProblemCode[]).describe('Stable: branch on this.'),
  detail: z.string().describe('The cause and the cure, for a person.'),
  message: z.string().describe('The detail again, where clients made for Cohere look for it.'),
  fits: z.int().optional().describe("With too_large: how many of the list's first items would be taken."),
  request_id: z.string().optional(),
});

/** The RFC 9457 form. */
export function problemResponse({ code, message, fits }: Problem, requestId?: string): Response {
  const { status, title, retryAfter }: ProblemKind = PROBLEMS[code];
  const headers = new Headers({ 'Content-Type': 'application/problem+json' });
  if (retryAfter) headers.set('Retry-After', String(retryAfter));
  if (status === 401) headers.set('WWW-Authenticate', 'Bearer');
  const body = { type: `/docs#${code}`, title, status, code, detail: message, message, fits, request_id: requestId };
  return new Response(JSON.stringify(body), { status, headers });
}
