import { generateText, isStepCount, simulateReadableStream, streamText, tool } from 'ai';
import { MockLanguageModelV4 } from 'ai/test';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { cached } from '../../../../edge/library/adapters/ai.ts';
import { load } from '../../../../edge/library/library.ts';

const knowing = await load({ threads: 1 });
const [ENABLE, REWORDED] = ['How do I enable dark mode?', 'How can I enable dark mode?'];

const usage = { inputTokens: { total: 7 }, outputTokens: { total: 3 } };
const finish = (unified = 'stop') => ({ finishReason: { unified }, usage });
const block = (kind, ...deltas) => [
  { type: `${kind}-start`, id: '1' },
  ...deltas.map((delta) => ({ type: `${kind}-delta`, id: '1', delta })),
  { type: `${kind}-end`, id: '1' },
];
const WORDS = [...block('reasoning', 'Easy.'), ...block('text', 'Open ', 'Settings.')];

function mock({ chunks = [...WORDS, { type: 'finish', ...finish() }], ...options } = {}) {
  return new MockLanguageModelV4({
    doGenerate: async () => ({ content: [{ type: 'text', text: 'Open Settings.' }], ...finish(), warnings: [] }),
    doStream: async () => ({ stream: simulateReadableStream({ chunks }) }),
    ...options,
  });
}
const callsOf = (model) => model.doGenerateCalls.length + model.doStreamCalls.length;

test('a rewording is answered from the cache, whole or streamed, for no tokens', async () => {
  const inner = mock();
  const model = cached(inner, await knowing.cache());
  expect(await Array.fromAsync(streamText({ model, prompt: ENABLE }).textStream)).toEqual(['Open ', 'Settings.']);
  const whole = await generateText({ model, prompt: REWORDED });
  expect([whole.text, whole.reasoningText, whole.usage.totalTokens]).toEqual(['Open Settings.', 'Easy.', 0]);
  expect(callsOf(inner)).toBe(1);
  await generateText({ model, prompt: 'How do I disable dark mode?' });
  const streamed = streamText({ model, prompt: 'How can I disable dark mode?' });
  expect([await streamed.text, await streamed.finishReason, callsOf(inner)]).toEqual(['Open Settings.', 'stop', 2]);
});

test('the model, its settings, its tools, a file and the scope must all be equal', async () => {
  const cache = await knowing.cache();
  const showing = (byte) => [
    { role: 'user', content: [{ type: 'file', mediaType: 'image/png', data: Uint8Array.of(byte) }] },
  ];
  const model = cached(mock(), cache);
  const calls = [
    {},
    { model: cached(mock({ modelId: 'other' }), cache) },
    { model: cached(mock(), cache, { scope: 'user-17' }) },
    { temperature: 0.3 },
    { instructions: 'Answer in French.' },
    { tools: { look: tool({ inputSchema: z.object({}) }) } },
    { prompt: showing(1) },
    { prompt: showing(2) },
    { prompt: 'Long. '.repeat(6000) },
  ];
  for (const call of [...calls, ...calls]) await generateText({ model, prompt: ENABLE, ...call });
  expect(await cache.stats()).toEqual({ hits: calls.length, misses: calls.length, entries: calls.length });
});

test('a call of a tool is replayed only for the same words, and the tool runs again', async () => {
  const call = { type: 'tool-call', toolCallId: 'call-1', toolName: 'look', input: '{}' };
  const inner = mock({
    doGenerate: async ({ prompt }) =>
      prompt.length === 1
        ? { content: [call], ...finish('tool-calls'), warnings: [] }
        : { content: [{ type: 'text', text: 'Done.' }], ...finish(), warnings: [] },
  });
  const execute = vi.fn(async () => 'found');
  const options = { model: cached(inner, await knowing.cache()), stopWhen: isStepCount(2) };
  const tools = { look: tool({ inputSchema: z.object({}), execute }) };
  await generateText({ ...options, tools, prompt: ENABLE });
  expect(await streamText({ ...options, tools, prompt: ENABLE }).text).toBe('Done.');
  expect([callsOf(inner), execute.mock.calls.length]).toEqual([2, 2]);
  await generateText({ ...options, tools, prompt: REWORDED });
  expect(inner.doGenerateCalls[2].prompt).toHaveLength(1);
});

test('an answer that failed, was cut short or was aborted is not stored', async () => {
  const cache = await knowing.cache();
  const ask = (inner, more = {}) => streamText({ model: cached(inner, cache), prompt: ENABLE, onError() {}, ...more });
  const failed = [
    { type: 'error', error: new Error('Overloaded') },
    { type: 'finish', ...finish() },
  ];
  for (const end of [[], failed, [{ type: 'finish', ...finish('length') }]]) {
    await ask(mock({ chunks: [...WORDS, ...end] })).consumeStream();
  }
  const controller = new AbortController();
  for await (const _ of ask(mock(), { abortSignal: controller.signal }).textStream) controller.abort();
  const broken = mock({ doGenerate: () => Promise.reject(new Error('Overloaded')) });
  await expect(generateText({ model: cached(broken, cache), prompt: ENABLE })).rejects.toThrow('Overloaded');
  expect(await cache.stats()).toEqual({ hits: 0, misses: 5, entries: 0 });
});

test('when the cache fails, the model answers', async () => {
  const [cache, onError] = [await knowing.cache(), vi.fn()];
  await cache.close();
  expect((await generateText({ model: cached(mock(), cache, { onError }), prompt: ENABLE })).text).toBe(
    'Open Settings.',
  );
  expect(onError.mock.calls[0][0].message).toBe('The cache is closed.');
});
