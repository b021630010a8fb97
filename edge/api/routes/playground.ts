// The playground's page, and the files with which a browser runs the model itself.
import { Hono } from 'hono';
import { CATALOGUE_FORMAT } from '../../core/artifacts/model.ts';
import { identify } from '../access/callers.ts';
import { findOffer, type Offer, type Sharing } from '../access/sharing.ts';
import type { ApiContext, ApiEnv, Playground } from '../deployment.ts';
import { Problem } from '../problem.ts';

const CONTENT_TYPES: Record<string, string> = {
  html: 'text/html; charset=utf-8',
  js: 'text/javascript; charset=utf-8',
  css: 'text/css; charset=utf-8',
  svg: 'image/svg+xml',
  json: 'application/json',
};

/** The web worker starts from a blob, which only the page's own script can make, and inherits this policy. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  'worker-src blob:',
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const PAGE_HEADERS = {
  'Cache-Control': 'no-cache',
  'Content-Security-Policy': POLICY,
  'Referrer-Policy': 'no-referrer',
  // An outline's link must tell no other host anything until it is followed.
  'X-DNS-Prefetch-Control': 'off',
};

/** No shared cache may keep what a key has opened, and the browser's library has a cache of its own. */
const ARTIFACT_HEADERS = { 'Cache-Control': 'no-store' };

function send(path: string, body: ReadableStream<Uint8Array>, headers: Record<string, string>): Response {
  const type = CONTENT_TYPES[path.slice(path.lastIndexOf('.') + 1)] ?? 'application/octet-stream';
  return new Response(body, { headers: { ...headers, 'Content-Type': type } });
}

async function pageFile(c: ApiContext, name: string): Promise<Response | undefined> {
  const body = /^\w[\w.-]{0,99}$/.test(name) && (await c.env.playground?.openPage(name));
  return body ? send(name, body, PAGE_HEADERS) : undefined;
}

/** Results only, never promises: in workerd one request must not wait for another's read. */
const offers = new WeakMap<Playground, Partial<Record<Sharing, Offer>>>();

async function offerOf(playground: Playground): Promise<Offer> {
  const sharing = playground.sharing();
  const offer = offers.get(playground)?.[sharing] ?? (await findOffer(playground.read, sharing));
  offers.set(playground, { [sharing]: offer });
  return offer;
}

/** A first load is some hundreds of files, so these requests are not counted against the caller's rate. */
async function artifact(c: ApiContext): Promise<Response> {
  const { playground } = c.env;
  if (!playground) return c.notFound();
  await identify(c, c.env.settings().access);
  const offer = await offerOf(playground);
  if ('refusal' in offer) throw new Problem('not_found', offer.refusal);
  const path = c.req.param('path') ?? '';
  // Not the folder's own catalogue, which names the other models and the owner's collections.
  if (path === 'manifest.json')
    return c.json({ format: CATALOGUE_FORMAT, models: offer.models }, 200, ARTIFACT_HEADERS);
  if (!offer.paths.has(path))
    throw new Problem('not_found', `That is not one of the files of ${offer.models.join(' or ')}.`);
  const body = await playground.openArtifact(path);
  if (body) return send(path, body, ARTIFACT_HEADERS);
  throw new Problem('artifact_unavailable', `The artifact ${path} is missing. Restore it or build it again.`);
}

/** A host without the built page, such as a bare `wrangler deploy`, shows the reference in its place. */
export function playgroundRoutes(): Hono<ApiEnv> {
  return new Hono<ApiEnv>()
    .get('/', async (c) => (await pageFile(c, 'index.html')) ?? c.redirect('/docs'))
    .get('/playground/:name', async (c) => (await pageFile(c, c.req.param('name'))) ?? c.notFound())
    .get('/artifacts/:path{.+}', artifact);
}
