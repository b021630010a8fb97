import { expect } from 'vitest';

let callers = 0;

/** Every call comes from an address of its own, so that only the tests of rate limits meet one. */
export async function call(url, path, body, { headers, ...init } = {}) {
  callers++;
  const response = await fetch(url + path, {
    method: body === undefined ? 'GET' : 'POST',
    body: typeof body === 'object' && !(body instanceof Uint8Array) ? JSON.stringify(body) : body,
    headers: {
      'Content-Type': 'application/json',
      'CF-Connecting-IP': `2001:db8:${callers.toString(16)}::1`,
      ...headers,
    },
    ...init,
  });
  return answerOf(response);
}

export async function answerOf(response) {
  const text = await response.text();
  const isJson = text !== '' && response.headers.get('Content-Type')?.includes('json');
  return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
}

export const bearer = (key) => ({ headers: { Authorization: `Bearer ${key}` } });

export function expectProblem(answer, status, code, detail = /./) {
  expect(answer.body).toMatchObject({ status, code, detail: expect.stringMatching(detail) });
  expect(answer.status).toBe(status);
  expect(answer.headers.get('Content-Type')).toBe('application/problem+json');
  if (status === 429 || status === 503) expect(Number(answer.headers.get('Retry-After'))).toBeGreaterThan(0);
}

export const SAME = { text_a: 'How do I reset my password?', text_b: 'How can I reset my password?' };
export const REVERSED = { text_a: 'Turn on the alarm.', text_b: 'Turn off the alarm.' };
export const UNRELATED = { text_a: 'The soup needs more salt.', text_b: 'Our train leaves at noon.' };

/** Pairs of exactly ten tokens each. Their texts are equal, so they are counted in full but need no inference. */
export const freePairs = (count) => Array(count).fill({ text_a: 'one two three', text_b: 'one two three' });
