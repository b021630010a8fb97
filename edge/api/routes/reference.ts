// The page at /docs. RapiDoc shows the OpenAPI document; it is one of the playground's files, and no part of the Worker.
import { html, raw } from 'hono/html';
import { MAX_CHARACTERS } from '../../core/text/clean.ts';
import type { ApiContext, Routing } from '../deployment.ts';
import { MAX_BODY_BYTES, MAX_DOCUMENTS, MAX_PAIRS, MAX_TEXTS } from '../limits.ts';
import { asProblem, PROBLEMS } from '../problem.ts';
import { ROUTES } from './index.ts';

const POLICY = "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'";

const STYLE = `
:root { font: 16px/1.5 system-ui, sans-serif }
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
rapi-doc { min-width: 0 }
li:target { background: #fe8 }`;

const count = (value: number): string => value.toLocaleString('en');

function tokenLimit(c: ApiContext): string {
  let routing: Routing;
  try {
    routing = c.env.settings().routing;
  } catch (error) {
    // The refusal that such a server gives points to this page.
    return asProblem(error).message;
  }
  const { maxTokens, maxRerankTokens = 0, origin } = routing;
  if (maxTokens === Infinity) return 'This server sets no limit on the tokens of a request.';
  const rerank = maxRerankTokens > maxTokens ? `, and a rerank request ${count(maxRerankTokens)}` : '';
  const lifted = origin ? ' A key lifts the limit.' : '';
  return `A request may have ${count(maxTokens)} tokens${rerank}. An English sentence has about 20.${lifted}`;
}

export function showReference(c: ApiContext): Response | Promise<Response> {
  const routes = ROUTES.map(
    ({ method, path, summary }) => html`<li><code>${method.toUpperCase()} ${path}</code>: ${summary}.</li>`,
  );
  const errors = Object.entries(PROBLEMS).map(
    ([code, { status, title }]) => html`<li id="${code}">${status} <code>${code}</code>: ${title}.</li>`,
  );
  const page = html`<!doctype html>
<html lang="en">
  <meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
  <title>Knowing API</title>
  <style>${raw(STYLE)}</style>
  <script type="module" src="/playground/rapidoc-min.js"></script>
  <h1>Knowing API</h1>
  <p>Do these two texts mean the same? Send a key, if you have one, as <code>Authorization: Bearer KEY</code>.
    Every field is also in <a href="/openapi.json">openapi.json</a>.</p>
  <h2 id="limits">Limits</h2>
  <ul>
    <li>${tokenLimit(c)}</li>
    <li>A text may have ${count(MAX_CHARACTERS)} characters, and a body ${MAX_BODY_BYTES / 2 ** 20} MiB.</li>
    <li>A list may have ${count(MAX_PAIRS)} pairs, ${count(MAX_DOCUMENTS)} documents or ${count(MAX_TEXTS)} texts.</li>
  </ul>
  <rapi-doc spec-url="/openapi.json" render-style="view" layout="column" color-scheme="light" auto-height="true"
    show-header="false" show-info="false" allow-server-selection="false" update-route="false" sort-endpoints-by="none"
    schema-style="table" schema-description-expanded="true"><ul slot="fallback">${routes}</ul></rapi-doc>
  <h2 id="errors">Errors</h2>
  <p>Errors are <code>application/problem+json</code>. A 429 or a 503 comes with <code>Retry-After</code>.</p>
  <ul>${errors}</ul>
</html>`;
  return c.html(page, 200, { 'Content-Security-Policy': POLICY });
}
