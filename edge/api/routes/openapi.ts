import { OpenAPIHono, type RouteConfig } from '@hono/zod-openapi';
import { z } from 'zod';
import { PROBLEMS, problemAnswer } from '../problem.ts';
import type { Route } from './route.ts';

export type OpenApiDocument = ReturnType<OpenAPIHono['getOpenAPI31Document']>;

const problem = problemAnswer.meta({ id: 'Problem' });
const retryAfter = { 'Retry-After': { description: 'Seconds to wait.', schema: { type: 'integer' as const } } };

const formatQuery = z.object({
  format: z.enum(['json', 'html']).optional().describe('In place of the Accept header.'),
});

const SECURITY: Record<Route['access'], RouteConfig['security']> = {
  public: [],
  callers: [{}, { key: [] }],
  admin: [{ key: [] }],
};

function failureOf(status: number, otherContent = {}): RouteConfig['responses'][number] {
  const codes = Object.entries(PROBLEMS).filter(([, kind]) => kind.status === status);
  return {
    description: codes.map(([code, { title }]) => `${code}: ${title}.`).join(' '),
    ...((status === 429 || status === 503) && { headers: retryAfter }),
    content: { 'application/problem+json': { schema: problem }, ...otherContent },
  };
}

function paramsOf({ noun, example }: NonNullable<Route['parameter']>): z.ZodObject {
  return z.object({ name: z.string().meta({ description: `The ${noun}'s name.`, example }) });
}

function successOf({ answer, hasPage }: Route): RouteConfig['responses'] {
  if (!answer) return { 204: { description: 'It is taken.' } };
  const content = { 'application/json': { schema: answer }, ...(hasPage && { 'text/html': { schema: z.string() } }) };
  return { 200: { description: 'The answer.', content } };
}

function operationOf(route: Route): RouteConfig {
  const { method, path, parameter, operationId, summary, access, request, example, answer, hasPage } = route;
  const failures = [
    ...(request ? [400, 413, 422] : []),
    ...(hasPage ? [422] : []),
    // A route with no answer acts on something, which may not exist.
    ...(parameter || !answer ? [404] : []),
    ...(access === 'public' ? [] : [401, 429]),
    503,
  ];
  const responses = {
    ...successOf(route),
    ...Object.fromEntries(failures.map((status) => [status, failureOf(status)])),
  };
  // RapiDoc fills its form from the schema's own example.
  const json = request && { schema: request.meta({ examples: [example] }), example };
  if (hasPage) responses[401] = failureOf(401, { 'text/html': { schema: z.string().describe('A form for the key.') } });
  return {
    method,
    path,
    operationId,
    summary,
    security: SECURITY[access],
    request: {
      params: parameter && paramsOf(parameter),
      query: hasPage ? formatQuery : undefined,
      body: json && { required: true, content: { 'application/json': json } },
    },
    responses,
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
