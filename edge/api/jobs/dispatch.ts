import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { Warning } from '../../core/types.ts';
import type { Memo } from '../../core/work.ts';
import { type Caller, spend } from '../access/callers.ts';
import type { Deployment, LogEntry, Settings } from '../deployment.ts';
import { type OriginLink, RELEASE_HEADER } from '../origin/link.ts';
import { busy, Problem } from '../problem.ts';
import { type Job, withModel } from './job.ts';
import { costOf, type Size, sizeOf } from './size.ts';

/** A request that has been let in and found valid. */
export interface Call<Kind extends Job = Job> extends Settings {
  deployment: Deployment;
  requestId: string;
  path: string;
  body: string;
  job: Kind;
  /** The ids of the models that the job needs. */
  models: string[];
  /** What is known of each of its texts, so that none is cleaned or tokenized twice. */
  memo: Memo;
  caller: Caller;
  signal: AbortSignal;
  /** What the request's log entry gains. */
  notes: Partial<LogEntry>;
  /** For a part of a request, the size of the whole, by which it is limited and routed. */
  size?: Size;
  /** Work that no caller waits for, and that must leave room for those who do. */
  isSpare?: boolean;
}

/** An answer, and the release of the host that made it. */
export interface Served<Answer> {
  answer: Answer;
  release?: string;
}

const maxTokensFor = ({ job, routing }: Call): number => Math.max(routing.maxTokens, job.maxTokens ?? 0);

export function measure(call: Call, job: Job): Promise<Size> {
  const { deployment, signal, memo } = call;
  return sizeOf(deployment.engine, { ...job, options: { ...job.options, signal, memo } }, maxTokensFor(call));
}

function tooLarge(call: Call, { limit, fits }: Size): Problem {
  const { job, routing } = call;
  const most = `the most that this server takes at once${limit < maxTokensFor(call) ? ' for that model' : ''}`;
  const cause = `The request has more than ${limit} tokens, ${most}${routing.origin ? ' without a key' : ''}`;
  const split = job.shrink ?? `Split ${job.list} into smaller requests: its first ${fits} items fit in one.`;
  return new Problem('too_large', `${cause}. ${split}`, fits);
}

/** The origin, if there is one and this caller may use it. */
export function originFor({ caller, routing }: Call): OriginLink | undefined {
  return caller.key || routing.anonymousOrigin ? routing.origin : undefined;
}

async function forward(origin: OriginLink, call: Call): Promise<Response | undefined> {
  const { job, requestId, signal, notes } = call;
  const { path, body } = job.forwarded ? { ...job.forwarded, body: JSON.stringify(job.forwarded.request) } : call;
  const { response, failure } = await origin.ask({ path, body, requestId, signal });
  Object.assign(notes, response ? { served_by: 'origin' } : { level: 'warn', error: failure });
  return response;
}

/** The origin's answer. Its refusal is thrown, and reaches the caller as it is. */
async function servedByOrigin<Answer>(response: Response): Promise<Served<Answer>> {
  if (!response.ok) throw new HTTPException(response.status as ContentfulStatusCode, { res: response });
  return { answer: await response.json(), release: response.headers.get(RELEASE_HEADER) ?? undefined };
}

async function runHere<Answer extends object>(
  call: Call<Job<Answer>>,
  size: Size,
  warnings: Warning[],
): Promise<Served<Answer>> {
  const { deployment, job, routing, requestId, signal, memo, notes, isSpare = false } = call;
  const { engine, place, work } = deployment;
  const lease = work.lease();
  try {
    // A long rerank is worked through in parts, so it holds no more at once than the largest other request.
    const held = job.maxTokens ? Math.min(size.cost, costOf(routing.maxTokens)) : size.cost;
    if (!lease.grow(held, isSpare || size.cost > routing.budget)) throw busy(place);
    const session = await engine.session({ ...job.options, signal, memo });
    const answer = await job.run(session, { id: requestId, served_by: place, warnings, tokens: size.tokens });
    notes.served_by = place;
    return { answer, release: deployment.release };
  } finally {
    lease.release();
  }
}

async function runOriginOnly<Answer>(call: Call, model: string): Promise<Served<Answer>> {
  const { access, caller, routing } = call;
  const cause = `model ${model} runs only on the origin`;
  if (!routing.origin) throw new Problem('unknown_model', `${cause}, and none is set. Choose one from /v1/models.`);
  const origin = originFor(call);
  if (!origin) throw new Problem('unauthorized', `${cause}, which needs a key. Send "Authorization: Bearer KEY".`);
  // Its tokenizer is not here, so the body's length stands in for the count.
  await spend(access, call.body.length / 4 > routing.maxTokens ? 'huge' : 'large', caller);
  const response = await forward(origin, call);
  if (response) return servedByOrigin(response);
  throw new Problem('origin_unavailable', `${cause}, which is down. Try again, or choose another model.`);
}

/** Measures a job, and runs it here or on the origin. */
export async function dispatch<Answer extends object>(asked: Call<Job<Answer>>): Promise<Served<Answer>> {
  const { access, caller, routing, models } = asked;
  const originOnly = models.find((id) => routing.originModels.includes(id));
  if (originOnly !== undefined) return runOriginOnly(asked, originOnly);

  // Naming a job's only model measures it by that model's tokenizer, and leaves the session nothing to choose.
  const job = models.length === 1 ? withModel(asked.job, models[0]) : asked.job;
  const call = { ...asked, job };
  const size = call.size ?? (await measure(call, job));
  call.notes.tokens = size.tokens;
  const fitsHere = size.tokens <= size.limit;
  if (fitsHere && size.cost <= routing.budget) return runHere(call, size, []);

  const origin = originFor(call);
  if (!fitsHere && !origin) throw tooLarge(call, size);
  await spend(access, fitsHere && size.tokens <= routing.maxTokens ? 'large' : 'huge', caller);
  if (!origin) return runHere(call, size, []);

  const response = await forward(origin, call);
  // The job was found valid here, so an origin that refuses it holds another release.
  if (response?.status === 422 && fitsHere) return runHere(call, size, []);
  if (response) return servedByOrigin(response);
  if (fitsHere) return runHere(call, size, ['origin_unavailable']);
  const cure = job.shrink ?? `Try again, or split ${job.list} into requests of at most ${size.limit} tokens.`;
  throw new Problem('origin_unavailable', `The request needs the origin, which is down. ${cure}`);
}
