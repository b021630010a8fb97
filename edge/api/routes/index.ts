import type { z } from 'zod';
import type { ModelInfo, StoredCollection } from '../../core/types.ts';
import { identify, requireAdmin, spend } from '../access/callers.ts';
import * as answers from '../answers.ts';
import { serveChecks } from '../checks.ts';
import type { ApiContext, Routing } from '../deployment.ts';
import { showExperiment, takeFeedback } from '../experiments/handlers.ts';
import { busy, type Call, dispatch } from '../jobs/dispatch.ts';
import { batchJob, dedupeJob, type Job, matchJob, paraphraseJob, rerankJob } from '../jobs/job.ts';
import { Problem } from '../problem.ts';
import * as requests from '../requests.ts';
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

interface JobRoute<Schema extends z.ZodObject>
  extends Pick<Route, 'path' | 'parameter' | 'operationId' | 'summary' | 'answer'> {
  request: Schema;
  example: z.output<Schema>;
  /** Whether clients made for another service call it. */
  foreignTokens?: boolean;
  jobOf(request: z.output<Schema>, c: ApiContext): Job | Promise<Job>;
  /** @default dispatch */
  serve?(call: Call, request: z.output<Schema>): Promise<Response>;
}

/** The request path of every route that runs a model. Each step is cheaper than the next and may refuse. */
function jobRoute<Schema extends z.ZodObject>(route: JobRoute<Schema>): Route {
  async function handle(c: ApiContext): Promise<Response> {
    const settings = c.env.settings();
    const caller = await identify(c, settings.access, route.foreignTokens);
    await spend(settings.access, caller.key ? 'keyed' : 'anonymous', caller);
    const lease = c.env.bodies.lease();
    try {
      const body = await readBody(c.req.raw, lease, () => busy(c.env.place));
      const request = parseBody(body, route.request);
      const job = await route.jobOf(request, c);
      // `jobOf` has found the name among the deployment's own.
      const path = route.path.replace('{name}', c.req.param('name') ?? '');
      const { requestId, notes } = c.var;
      const call = {
        ...settings,
        deployment: c.env,
        requestId,
        path,
        body,
        job,
        caller,
        signal: c.req.raw.signal,
        notes,
      };
      return await (route.serve ?? dispatch)(call, request);
    } finally {
      lease.release();
    }
  }
  return { ...route, method: 'post', access: 'callers', handle };
}

function rerankRoute(version: string): Route {
  return jobRoute({
    path: `/v${version}/rerank`,
    operationId: `rerankV${version}`,
    summary: "Rank documents by whether they mean the same as a query, in Cohere's and Jina's format",
    request: requests.rerankRequest,
    example: {
      query: 'How do I reset my password?',
      documents: ['Where is my order?', 'How can I reset my password?'],
    },
    answer: answers.rerankAnswer,
    foreignTokens: true,
    jobOf: (request) => rerankJob(request, version),
  });
}

async function collectionOf(c: ApiContext): Promise<StoredCollection> {
  const name = c.req.param('name') ?? '';
  const names = await c.env.engine.collections();
  if (names.includes(name)) return c.env.engine.collection(name);
  const cure =
    names.length > 0 ? `Use one of: ${names.join(', ')}` : 'Its owner can add one with --collection NAME=FILE';
  throw new Problem('unknown_collection', `This deployment has no collection of that name. ${cure}.`);
}

/** While the origin is down, its models are not listed. */
async function originOnlyModels(c: ApiContext, { origin, originModels }: Routing): Promise<ModelInfo[]> {
  if (!origin || originModels.length === 0) return [];
  const { response } = await origin.ask({ path: '/v1/models', requestId: c.var.requestId, signal: c.req.raw.signal });
  const { models = [] }: { models?: ModelInfo[] } = (await response?.json()) ?? {};
  return models.filter(({ id }) => originModels.includes(id));
}

async function listModels(c: ApiContext): Promise<Response> {
  const { access, routing } = c.env.settings();
  const caller = await identify(c, access);
  // The list is free to give unless the origin must be asked.
  if (routing.originModels.length > 0) await spend(access, caller.key ? 'keyed' : 'anonymous', caller);
  const here = (await c.env.engine.models()).filter(({ id }) => !routing.originModels.includes(id));
  const models = [...here, ...(await originOnlyModels(c, routing))];
  return c.json({ models } satisfies z.infer<typeof answers.modelsAnswer>);
}

async function health(c: ApiContext): Promise<Response> {
  const { engine, place, device, release } = c.env;
  // A server whose settings refuse every request is not ready.
  c.env.settings();
  const { model } = await engine.session();
  const answer = { status: 'ok', served_by: place, device, model: model.id, version: model.version, release } as const;
  return c.json(answer satisfies z.infer<typeof answers.healthAnswer>);
}

async function status(c: ApiContext): Promise<Response> {
  const { access, routing } = c.env.settings();
  await requireAdmin(c, access);
  return c.json({
    served_by: c.env.place,
    anonymous: access.anonymous,
    keys: access.keys.map(({ name }) => name),
    origin: routing.origin ? (routing.origin.isDown() ? 'down' : 'up') : 'none',
    cost_in_flight: c.env.work.used(),
  } satisfies z.infer<typeof answers.statusAnswer>);
}

export const ROUTES: readonly Route[] = [
  jobRoute({
    path: '/v1/paraphrase',
    operationId: 'check',
    summary: 'Say whether two texts mean the same',
    request: requests.paraphraseRequest,
    example: { text_a: 'RAM loses its contents without power.', text_b: 'Main memory is volatile.', explain: true },
    answer: answers.paraphraseAnswer,
    jobOf: paraphraseJob,
    serve: serveChecks,
  }),
  jobRoute({
    path: '/v1/paraphrase/batch',
    operationId: 'checkMany',
    summary: 'Check many pairs',
    request: requests.batchRequest,
    example: {
      pairs: [
        { text_a: 'Turn on the alarm.', text_b: 'Switch the alarm on.' },
        { text_a: 'Turn on the alarm.', text_b: 'Turn off the alarm.' },
      ],
    },
    answer: answers.batchAnswer,
    jobOf: batchJob,
    serve: serveChecks,
  }),
  rerankRoute('1'),
  rerankRoute('2'),
  jobRoute({
    path: '/v1/dedupe',
    operationId: 'dedupe',
    summary: 'Group texts that mean the same',
    request: requests.dedupeRequest,
    example: { texts: ['Invoice 1041 is overdue.', 'Invoice 1042 is overdue.', 'The invoice 1041 is overdue.'] },
    answer: answers.dedupeAnswer,
    jobOf: dedupeJob,
  }),
  jobRoute({
    path: '/v1/collections/{name}/match',
    parameter: { noun: 'collection', example: 'faq' },
    operationId: 'match',
    summary: 'Find the entries that mean the same as a text, in a list that is built into the deployment',
    request: requests.matchRequest,
    example: { text: 'How can I reset my password?', top_n: 1 },
    answer: answers.matchAnswer,
    jobOf: async (request, c) => matchJob(request, await collectionOf(c)),
  }),
  {
    method: 'post',
    path: '/v1/feedback',
    operationId: 'feedback',
    summary: 'Say what the verdict of one of your earlier checks should have been',
    access: 'callers',
    request: requests.feedbackRequest,
    example: { id: 'the-id-of-a-check', label: true },
    handle: takeFeedback,
  },
  {
    method: 'get',
    path: '/v1/experiments/{name}',
    parameter: { noun: 'experiment', example: 'bert-vs-albert' },
    operationId: 'experiment',
    summary: "Show the owner an experiment's report: as JSON, or to a browser as a page with plots",
    access: 'admin',
    answer: answers.experimentAnswer,
    hasPage: true,
    handle: showExperiment,
  },
  {
    method: 'get',
    path: '/v1/models',
    operationId: 'models',
    summary: 'List the models, with their figures and the terms of their data',
    access: 'callers',
    answer: answers.modelsAnswer,
    handle: listModels,
  },
  {
    method: 'get',
    path: '/health',
    operationId: 'health',
    summary: 'Load the default model, and say whether it is ready',
    access: 'public',
    answer: answers.healthAnswer,
    handle: health,
  },
  {
    method: 'get',
    path: '/v1/admin/status',
    operationId: 'status',
    summary: 'Show the owner the keys in force, the work in flight and the state of the origin',
    access: 'admin',
    answer: answers.statusAnswer,
    handle: status,
  },
];
