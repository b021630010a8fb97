import { OpenAPIHono, type RouteConfig } from '@hono/zod-openapi';
import { z } from 'zod';
import { problemAnswer } from './answers.ts';
import { PROBLEMS } from './problem.ts';
import type { Route } from './routes.ts';

export type OpenApiDocument = ReturnType<OpenAPIHono['getOpenAPI31Document']>;

const problem = problemAnswer.meta({ id: 'Problem' });
const retryAfter = { 'Retry-After': { description: 'Seconds to wait.', schema: { type: 'integer' as const } } };

const collectionParams = z.object({ name: z.string().meta({ description: "The collection's name.", example: 'faq' }) });

const SECURITY: Record<Route['access'], RouteConfig['security']> = {
  public: [],
  callers: [{}, { key: [] }],
  admin: [{ key: [] }],
};

function failureOf(status: number): RouteConfig['responses'][number] {
  const codes = Object.entries(PROBLEMS).filter(([, kind]) => kind.status === status);
  return {
    description: codes.map(([code, { title }]) => `${code}: ${title}.`).join(' '),
    ...((status === 429 || status === 503) && { headers: retryAfter }),
    content: { 'application/problem+json': { schema: problem } },
  };
}

function operationOf({ method, path, operationId, summary, access, request, example, answer }: Route): RouteConfig {
  const params = path.includes('{name}') ? collectionParams : undefined;
  const failures = [
    ...(request ? [400, 413, 422] : []),
    ...(params ? [404] : []),
    ...(access === 'public' ? [] : [401, 429]),
    503,
  ];
  return {
    method,
    path,
    operationId,
    summary,
    security: SECURITY[access],
    request: request && {
      params,
      body: { required: true, content: { 'application/json': { schema: request, example } } },
    },
    responses: {
      200: { description: 'The answer.', content: { 'application/json': { schema: answer } } },
      ...Object.fromEntries(failures.map((status) => [status, failureOf(status)])),
    },
  };
}

/** The OpenAPI 3.1 document, made from the schemas that validate requests. */
export function describeApi(routes: readonly Route[]): OpenApiDocument {
  const spec = new OpenAPIHono();
  spec.openAPIRegistry.registerComponent('securitySchemes', 'key', { type: 'http', scheme: 'bearer' });
  for (const route of routes) spec.openAPIRegistry.registerPath(operationOf(route));
  return spec.getOpenAPI31Document({
    openapi: '3.1.0',
    info: {
      title: 'Knowing',
      version: '1',
      description: 'Do these two texts mean the same? A calibrated verdict with its evidence.',
      license: { name: 'Apache-2.0' },
    },
  });
}
