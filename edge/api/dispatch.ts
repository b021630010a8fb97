import type { Warning } from '../core/types.ts';
import { type Caller, spend } from './access.ts';
import type { Access, ApiContext, Place, Routing } from './deployment.ts';
import type { Job } from './jobs.ts';
import type { OriginLink } from './origin-link.ts';
import { Problem } from './problem.ts';
import { type Size, sizeOf } from './size.ts';

/** A request that has been let in and found valid. */
export interface Call {
  path: string;
  body: string;
  job: Job;
  caller: Caller;
  access: Access;
  routing: Routing;
}

export function busy(place: Place): Problem {
  return place === 'origin'
    ? new Problem('queue_full', 'The origin has as much work waiting as it takes. Try again in a moment.')
    : new Problem('overloaded', 'This server has as much work in flight as it takes. Try again in a moment.');
}

function tooLarge({ job, routing }: Call, { fits }: Size): Problem {
  const limit = `The request has more than ${routing.maxTokens} tokens, the most that this server takes at once`;
  const split = job.shrink ?? `Split ${job.list} into smaller requests: its first ${fits} items fit in one.`;
  return new Problem('too_large', `${limit}${routing.origin ? ' without a key' : ''}. ${split}`, fits);
}

/** The origin, if there is one and this caller may use it. */
function originFor({ caller, routing }: Call): OriginLink | undefined {
  return caller.key || routing.anonymousOrigin ? routing.origin : undefined;
}

async function forward(c: ApiContext, origin: OriginLink, { path, body }: Call): Promise<Response | undefined> {
  const { response, failure } = await origin.ask({ path, body, requestId: c.var.requestId, signal: c.req.raw.signal });
  Object.assign(c.var.notes, response ? { served_by: 'origin' } : { level: 'warn', error: failure });
  return response;
}

async function runHere(c: ApiContext, { job, routing }: Call, size: Size, warnings: Warning[]): Promise<Response> {
  const { engine, place, work } = c.env;
  const lease = work.lease();
  try {
    if (!lease.grow(size.cost, size.cost > routing.budget)) throw busy(place);
    const session = await engine.session({ ...job.options, signal: c.req.raw.signal });
    const answer = await job.run(session, { id: c.var.requestId, served_by: place, warnings, tokens: size.tokens });
    c.var.notes.served_by = place;
    return c.json(answer);
  } finally {
    lease.release();
  }
}

async function runOriginOnly(c: ApiContext, call: Call, model: string): Promise<Response> {
  const { access, caller, routing } = call;
  const cause = `model ${model} runs only on the origin`;
  if (!routing.origin) throw new Problem('unknown_model', `${cause}, and none is set. Choose one from /v1/models.`);
  const origin = originFor(call);
  if (!origin) throw new Problem('unauthorized', `${cause}, which needs a key. Send "Authorization: Bearer KEY".`);
  // Its tokenizer is not here, so the body's length stands in for the count.
  await spend(access, call.body.length / 4 > routing.maxTokens ? 'huge' : 'large', caller);
  const response = await forward(c, origin, call);
  if (response) return response;
  throw new Problem('origin_unavailable', `${cause}, which is down. Try again, or choose another model.`);
}

/** Measures a job, and runs it here or on the origin. */
export async function dispatch(c: ApiContext, call: Call): Promise<Response> {
  const { access, caller, job, routing } = call;
  const { engine } = c.env;
  const model = job.options.model ?? (await engine.models())[0].id;
  if (routing.originModels.includes(model)) return runOriginOnly(c, call, model);

  const size = await sizeOf(engine, job, routing.maxTokens);
  c.var.notes.tokens = size.tokens;
  const fitsHere = size.tokens <= routing.maxTokens;
  if (fitsHere && size.cost <= routing.budget) return runHere(c, call, size, []);

  const origin = originFor(call);
  if (!fitsHere && !origin) throw tooLarge(call, size);
  await spend(access, fitsHere ? 'large' : 'huge', caller);
  if (!origin) return runHere(c, call, size, []);

  const response = await forward(c, origin, call);
  if (response) return response;
  if (fitsHere) return runHere(c, call, size, ['origin_unavailable']);
  const cure = job.shrink ?? `Try again, or split ${job.list} into requests of at most ${routing.maxTokens} tokens.`;
  throw new Problem('origin_unavailable', `The request needs the origin, which is down. ${cure}`);
}
