import { html, raw } from 'hono/html';
import { z } from 'zod';
import { problemAnswer } from '../answers.ts';
import { PROBLEMS } from '../problem.ts';
import type { Route } from './index.ts';

type Html = ReturnType<typeof html>;
type Schema = z.core.JSONSchema.JSONSchema;

const STYLE = `
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem }
section { margin-top: 2.5rem; border-top: 1px solid #8886 }
table { width: 100%; border-collapse: collapse; font-size: .9rem }
th, td { padding: .25rem .75rem .25rem 0; border-bottom: 1px solid #8883; text-align: left; vertical-align: top }
td:first-child { overflow-wrap: anywhere }
pre, textarea { box-sizing: border-box; width: 100%; padding: .75rem; overflow: auto; background: #8882; border: 0 }
pre:empty { display: none }
summary { margin: .75rem 0; cursor: pointer }`;

const SCRIPT = `
for (const form of document.querySelectorAll('form')) form.addEventListener('submit', async (event) => {
  event.preventDefault();
  const output = form.querySelector('pre');
  const key = document.getElementById('key').value.trim();
  output.textContent = 'Waiting…';
  try {
    const response = await fetch(form.dataset.path.replace('{name}', encodeURIComponent(form.querySelector('input')?.value)), {
      method: form.dataset.method,
      headers: { 'Content-Type': 'application/json', ...(key && { Authorization: 'Bearer ' + key }) },
      body: form.querySelector('textarea')?.value,
    });
    const text = await response.text();
    output.textContent = response.status + '\\n' + (text && JSON.stringify(JSON.parse(text), null, 2));
  } catch (error) {
    output.textContent = String(error);
  }
});`;

function typeOf(schema: Schema): string {
  if (schema.enum) return schema.enum.join(' | ');
  if (schema.anyOf) return (schema.anyOf as Schema[]).map(typeOf).join(' or ');
  return schema.items ? `array of ${typeOf(schema.items as Schema)}` : [schema.type ?? 'any'].flat().join(' or ');
}

/** One row for each field, with those of nested objects below their parent's. */
function rowsOf(schema: Schema, prefix = ''): Html[] {
  const object = (schema.anyOf as Schema[] | undefined)?.find(({ properties }) => properties);
  if (object) return rowsOf(object, prefix);
  if (schema.items) return rowsOf(schema.items as Schema, `${prefix}[]`);
  return Object.entries((schema.properties ?? {}) as Record<string, Schema>).flatMap(([name, field]) => {
    const path = prefix ? `${prefix}.${name}` : name;
    const type = typeOf(field) + (schema.required?.includes(name) ? '' : ', optional');
    const row = html`<tr><td><code>${path}</code></td><td>${type}</td><td>${field.description}</td></tr>`;
    return [row, ...rowsOf(field, path)];
  });
}

function fieldsOf(schema: z.ZodObject): Html {
  return html`<table><tr><th>Field</th><th>Type</th><th>Meaning</th></tr>${rowsOf(z.toJSONSchema(schema))}</table>`;
}

function sectionOf(route: Route, origin: string): Html {
  const { method, path, parameter, operationId, summary, request, example, answer } = route;
  const data = example ? ` \\\n  -H 'Content-Type: application/json' \\\n  -d '${JSON.stringify(example)}'` : '';
  return html`<section id="${operationId}">
    <h2><code>${method.toUpperCase()} ${path}</code></h2>
    <p>${summary}.</p>
    <pre>curl ${origin}${path.replace('{name}', parameter?.example ?? '')}${data}</pre>
    ${request && fieldsOf(request)}
    ${answer ? html`<details><summary>The answer</summary>${fieldsOf(answer)}</details>` : html`<p>It answers 204.</p>`}
    <details><summary>Try it</summary><form data-method="${method}" data-path="${path}">
      ${parameter && html`<p><label>The ${parameter.noun}: <input value="${parameter.example}" required></label></p>`}
      ${example && html`<textarea rows="8" aria-label="Request body">${JSON.stringify(example, null, 2)}</textarea>`}
      <button>Send</button><pre aria-live="polite"></pre>
    </form></details>
  </section>`;
}

function errorsSection(): Html {
  const rows = Object.entries(PROBLEMS).map(
    ([code, { status, title }]) =>
      html`<tr id="${code}"><td><code>${code}</code></td><td>${status}</td><td>${title}</td></tr>`,
  );
  return html`<section id="errors">
    <h2>Errors</h2>
    <p>Errors are <code>application/problem+json</code>. A 429 or a 503 comes with <code>Retry-After</code>.</p>
    <table><tr><th>Code</th><th>Status</th><th>Meaning</th></tr>${rows}</table>
    <details><summary>The answer</summary>${fieldsOf(problemAnswer)}</details>
  </section>`;
}

/** The reference page: one document that loads nothing else. `nonce` lets its script past the content policy. */
export function referencePage(routes: readonly Route[], origin: string, nonce: string): Html {
  const links = routes.map(({ operationId, path }) => html`<li><a href="#${operationId}">${path}</a></li>`);
  return html`<!doctype html>
<html lang="en">
  <meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
  <title>Knowing API</title>
  <style>${raw(STYLE)}</style>
  <h1>Knowing API</h1>
  <p>Do these two texts mean the same? The same routes are in <a href="/openapi.json">openapi.json</a>.</p>
  <nav><ul>${links}<li><a href="#errors">Errors</a></li></ul></nav>
  <p>Send a key, if you have one, as <code>Authorization: Bearer KEY</code>.
    <label>Key for this page: <input id="key" type="password" autocomplete="off"></label></p>
  ${routes.map((route) => sectionOf(route, origin))}
  ${errorsSection()}
  <script nonce="${nonce}">${raw(SCRIPT)}</script>
</html>`;
}
