import { ChatCohere } from '@langchain/cohere';
import { AIMessageChunk, HumanMessage } from '@langchain/core/messages';
import { StringOutputParser } from '@langchain/core/output_parsers';
import { ChatPromptTemplate } from '@langchain/core/prompts';
import { tool } from '@langchain/core/tools';
import { FakeListChatModel, FakeLLM, FakeStreamingChatModel } from '@langchain/core/utils/testing';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { cached, KnowingCache } from '../../../../edge/library/adapters/langchain.ts';
import { load } from '../../../../edge/library/library.ts';

const knowing = await load({ threads: 1 });
const [ENABLE, REWORDED, DISABLE] = ['do I enable', 'can I enable', 'do I disable'].map(
  (ask) => `How ${ask} dark mode?`,
);
const counting = (fields = {}) => new FakeListChatModel({ responses: ['one', 'two', 'three', 'four'], ...fields });
const showing = (url) => [
  new HumanMessage({
    content: [
      { type: 'text', text: ENABLE },
      { type: 'image_url', image_url: { url } },
    ],
  }),
];

test.each([
  ['cached', (cache) => cached(counting(), cache)],
  ['cached around a binding', (cache) => cached(counting().withConfig({ tags: ['a'] }), cache)],
  ['the cache field', (cache) => counting({ cache: new KnowingCache(cache) })],
])('%s serves a rewording, and nothing else', async (_, modelWith) => {
  const model = modelWith(await knowing.cache());
  const ask = async (text, system = 'Be brief.') =>
    model.invoke([
      ['system', system],
      ['human', text],
    ]);
  const [first, hit] = [await ask(ENABLE), await ask(REWORDED)];
  expect([hit.text, hit.usage_metadata.total_tokens, first.text]).toEqual(['one', 0, 'one']);
  expect([(await ask(DISABLE)).text, (await ask(ENABLE, 'Be short.')).text]).toEqual(['two', 'three']);
  const [red, blue] = [await model.invoke(showing('data:,red')), await model.invoke(showing('data:,blue'))];
  expect(blue.text).not.toBe(red.text);
});

test('the cache field serves a model of plain text', async () => {
  const model = new FakeLLM({ cache: new KnowingCache(await knowing.cache()) });
  expect(() => cached(model)).toThrow(/takes a chat model/);
  expect([await model.invoke(ENABLE), await model.invoke(REWORDED), await model.invoke(DISABLE)]).toEqual([
    ENABLE,
    ENABLE,
    DISABLE,
  ]);
});

test('a chain streams a miss as it comes, and a hit whole', async () => {
  const model = cached(counting(), await knowing.cache());
  const chain = ChatPromptTemplate.fromTemplate('{text}').pipe(model).pipe(new StringOutputParser());
  const streamed = async (text) => Array.fromAsync(await chain.stream({ text }));
  expect([await streamed(ENABLE), await streamed(REWORDED)]).toEqual([['o', 'n', 'e'], ['one']]);
  expect(await chain.batch([{ text: DISABLE }, { text: ENABLE }])).toEqual(['two', 'one']);
  const events = await Array.fromAsync(chain.streamEvents({ text: DISABLE }, { version: 'v2' }));
  expect(events.filter(({ event }) => event === 'on_chat_model_stream').map(({ data }) => data.chunk.text)).toEqual([
    'two',
  ]);
  expect((await model.streamEvents(DISABLE)).text).toBe('two');
});

test("a provider's model, settings and tools must be equal", async () => {
  const cache = await knowing.cache();
  const client = { chat: async () => ({ text: 'Open Settings.', finishReason: 'COMPLETE' }) };
  const cohere = (fields, options?) => cached(new ChatCohere({ client, model: 'a', ...fields }), cache, options);
  const look = tool(() => 'found', { name: 'look', description: 'Looks.', schema: z.object({}) });
  const models = [
    cohere(),
    cohere({ model: 'b' }),
    cohere({ temperature: 1 }),
    cohere().bindTools([look]),
    cohere({}, { scope: 17 }),
  ];
  for (const model of [...models, ...models]) expect((await model.invoke(ENABLE)).text).toBe('Open Settings.');
  expect(await cache.stats()).toEqual({ hits: 5, misses: 5, entries: 5 });
});

test('a call of a tool is replayed only for the same words', async () => {
  const cache = await knowing.cache();
  const call = { id: 'call-1', name: 'look', args: { for: 'dark mode' }, type: 'tool_call' };
  const chunks = [new AIMessageChunk({ content: '', tool_calls: [call] })];
  const look = tool(() => 'found', { name: 'look', schema: z.object({ for: z.string() }) });
  const model = cached(new FakeStreamingChatModel({ chunks }), cache).bindTools([look]);
  await model.invoke(ENABLE);
  const [streamed] = await Array.fromAsync(await model.stream(ENABLE));
  expect([streamed.tool_calls, (await model.invoke(ENABLE)).tool_calls]).toEqual([[call], [call]]);
  await model.invoke(REWORDED);
  expect(await cache.stats()).toMatchObject({ hits: 2, misses: 2 });
});

test('an answer that failed, was cut short or was aborted is not stored', async () => {
  const cache = await knowing.cache();
  await expect(cached(counting(), cache).invoke(ENABLE, { thrownErrorString: 'Overloaded' })).rejects.toThrow(
    'Overloaded',
  );
  await Array.fromAsync(await cached(counting({ generationInfo: { finish_reason: 'length' } }), cache).stream(ENABLE));
  const controller = new AbortController();
  const stream = await cached(counting({ sleep: 5 }), cache).stream(ENABLE, { signal: controller.signal });
  await expect(Array.fromAsync(stream, () => controller.abort())).rejects.toThrow();
  for await (const _ of await cached(counting({ sleep: 5 }), cache).stream(ENABLE)) break;
  expect(await cache.stats()).toEqual({ hits: 0, misses: 4, entries: 0 });
});
