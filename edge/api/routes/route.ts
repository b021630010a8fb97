import type { z } from 'zod';
import { createMemo, createWork, type Work } from '../../core/work.ts';
import { admit, type Caller } from '../access/callers.ts';
import type { ApiContext, Settings } from '../deployment.ts';
import { type Call, dispatch, type Served } from '../jobs/dispatch.ts';
import type { Job } from '../jobs/job.ts';
import { acceptTexts, chooseModels } from '../jobs/prepare.ts';
import { MAX_REQUEST_CHARACTERS } from '../limits.ts';
import { RELEASE_HEADER } from '../origin/link.ts';
import { busy } from '../problem.ts';
import { parseBody, readBody } from './body.ts';

/** A route with all that its entry in the OpenAPI document needs. */
export interface Route {
  method: 'get' | 'post';
  /** As OpenAPI writes it. `{name}` is the only parameter that a route has. */
  path: string;
  /** What `{name}` names, and one such name. */
  parameter?: { noun: string; example: string };
  operationId: string;
  summary: string;
  /** Who may call it: anyone, those whom the access settings let in, or an admin key. */
  access: 'public' | 'callers' | 'admin';
  request?: z.ZodObject;
  example?: object;
  /** Absent for a route that answers 204. */
  answer?: z.ZodObject;
  /** Whether it answers with a page when asked for HTML. */
  hasPage?: boolean;
  handle(c: ApiContext): Promise<Response>;
}

interface PostRoute<Request extends z.ZodObject> extends Omit<Route, 'method' | 'access' | 'handle'> {
  request: Request;
  example: z.input<Request>;
  /** Whether clients made for another service call it. */
  foreignTokens?: boolean;
}

interface Received<Request> {
  settings: Settings;
  caller: Caller;
  body: string;
  request: Request;
}

/** A route that takes a body. Each step is cheaper than the next, and may refuse. */
export function postRoute<Request extends z.ZodObject>(
  route: PostRoute<Request>,
  respond: (c: ApiContext, received: Received<z.output<Request>>) => Promise<Response>,
): Route {
  async function handle(c: ApiContext): Promise<Response> {
    const settings = c.env.settings();
    const caller = await admit(c, settings.access, route.foreignTokens);
    const lease = c.env.bodies.lease();
    try {
      const body = await readBody(c.req.raw, lease, () => busy(c.env.place));
      return await respond(c, { settings, caller, body, request: parseBody(body, route.request) });
    } finally {
      lease.release();
    }
  }
  return { ...route, method: 'post', access: 'callers', handle };
}

interface JobRoute<Request extends z.ZodObject, Answer extends z.ZodObject, Kind extends Job>
  extends PostRoute<Request> {
  answer: Answer;
  jobOf(request: z.output<Request>, c: ApiContext, settings: Settings, work: Work): Kind | Promise<Kind>;
  /** @default dispatch */
  serve?(call: Call<Kind>): Promise<Served<object>>;
}

/** A route that runs a model: make the job, clean its texts, choose its models, and run it here or on the origin. */
export function jobRoute<Request extends z.ZodObject, Answer extends z.ZodObject, Kind extends Job<z.output<Answer>>>(
  route: JobRoute<Request, Answer, Kind>,
): Route {
  const { jobOf, serve = dispatch } = route;
  return postRoute(route, async (c, { settings, caller, body, request }) => {
    const deployment = c.env;
    const { requestId, notes } = c.var;
    const { signal } = c.req.raw;
    // With room for every text, and for what a glossary adds to them.
    const memo = createMemo(2 * MAX_REQUEST_CHARACTERS);
    const work = createWork(deployment, { signal, memo });
    const job = await jobOf(request, c, settings, work);
    await acceptTexts(job, work);
    const models = await chooseModels(job, await deployment.engine.models(), work);
    // `jobOf` has found the name among the deployment's own.
    const path = route.path.replace('{name}', c.req.param('name') ?? '');
    const call = { ...settings, deployment, requestId, path, body, job, models, memo, caller, signal, notes };
    const { answer, release } = await serve(call);
    return c.json(answer, 200, release ? { [RELEASE_HEADER]: release } : {});
  });
}
