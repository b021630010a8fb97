import type { MiddlewareHandler } from 'hono';
import { routePath } from 'hono/route';
import type { ApiEnv, LogEntry } from './deployment.ts';

/** An unforeseen error's kind and place. Its message is left out, since that may quote a caller's text. */
export function describeFailure(error: unknown): string {
  if (!(error instanceof Error)) return typeof error;
  const stack = error.stack ?? '';
  const frames = stack.slice(stack.indexOf(error.message) + error.message.length).match(/^ +at .*/gm) ?? [];
  return [error.name, ...frames.slice(0, 8).map((frame) => frame.trim())].join(' ');
}

/** Gives the host one entry for each request. */
export const logRequests: MiddlewareHandler<ApiEnv> = async (c, next) => {
  const started = Date.now();
  const notes: Partial<LogEntry> = {};
  c.set('notes', notes);
  await next();
  const { status } = c.res;
  c.env.log({
    level: status >= 500 && notes.code !== 'overloaded' ? 'error' : 'info',
    request_id: c.var.requestId,
    method: c.req.method,
    route: routePath(c, -1),
    status,
    ms: Date.now() - started,
    ...notes,
  });
};
