import { Hono } from 'hono';
import { cors } from 'hono/cors';
import { HTTPException } from 'hono/http-exception';
import { requestId } from 'hono/request-id';
import type { ApiContext, ApiEnv } from './deployment.ts';
import { describeFailure, logRequests } from './log.ts';
import { RELEASE_HEADER } from './origin/link.ts';
import { asProblem, CLIENT_LEFT, Problem, problemResponse } from './problem.ts';
import { ROUTES } from './routes/index.ts';
import { describeApi, type OpenApiDocument } from './routes/openapi.ts';
import { playgroundRoutes } from './routes/playground.ts';
import { showReference } from './routes/reference.ts';

function refuse(c: ApiContext, error: unknown): Response {
  if (c.req.raw.signal.aborted) return new Response(null, { status: CLIENT_LEFT });
  if (error instanceof HTTPException) return error.getResponse();
  const problem = asProblem(error);
  c.var.notes.code = problem.code;
  if (problem.code === 'internal_error') c.var.notes.error = describeFailure(error);
  if (problem.code === 'artifact_unavailable' || problem.code === 'misconfigured') c.var.notes.error = problem.message;
  return problemResponse(problem, c.var.requestId);
}

function wrongMethod(c: ApiContext, path: string, method: string): Response {
  const response = refuse(c, new Problem('method_not_allowed', `${path} takes ${method} requests. See /docs.`));
  response.headers.set('Allow', `${method === 'GET' ? 'GET, HEAD' : method}, OPTIONS`);
  return response;
}

/** A client whose base URL has a version too many or too few still ends its path with the route's name. */
function noSuchRoute(c: ApiContext): Response {
  const ending = c.req.path.slice(c.req.path.lastIndexOf('/'));
  const near = ROUTES.map(({ path }) => path).filter((path) => path.endsWith(ending));
  const cure = near.length > 0 ? `Use ${near.join(' or ')}` : 'See /docs for the list';
  return refuse(c, new Problem('not_found', `There is no such route. ${cure}.`));
}

/** The API, the same on every host. Pass a `Deployment` as the second argument of its `fetch`. */
export function createApp(): Hono<ApiEnv> {
  const app = new Hono<ApiEnv>({ strict: false });
  let document: OpenApiDocument | undefined;

  app.use(requestId({ limitLength: 64 }), logRequests, async (c, next) => {
    await next();
    c.header('X-Request-Id', c.var.requestId);
    c.header('X-Content-Type-Options', 'nosniff');
    // An answer that the origin made keeps the origin's.
    const isForwarded = c.res.ok && (c.var.notes.served_by ?? c.env.place) !== c.env.place;
    if (c.env.release && !isForwarded && !c.res.headers.has(RELEASE_HEADER)) c.header(RELEASE_HEADER, c.env.release);
  });
  // Any page may call us: a key travels in a header, never in a cookie, so no page gains a visitor's rights.
  app.use(
    cors({
      allowMethods: ['GET', 'POST'],
      exposeHeaders: ['Retry-After', 'X-Request-Id', RELEASE_HEADER],
      maxAge: 86_400,
    }),
  );

  for (const { method, path, handle } of ROUTES) {
    const pattern = path.replace('{name}', ':name');
    // Hono's own `onError` sees only instances of Error, and neither WASM nor an abort always throws one.
    app.on(method, pattern, (c) => handle(c).catch((error) => refuse(c, error)));
    app.all(pattern, (c) => wrongMethod(c, path, method.toUpperCase()));
  }
  app.get('/openapi.json', (c) => {
    document ??= describeApi(ROUTES);
    return c.json(document);
  });
  app.get('/docs', showReference);
  app.route('/', playgroundRoutes());

  app.notFound(noSuchRoute);
  app.onError((error, c) => refuse(c, error));
  return app;
}
