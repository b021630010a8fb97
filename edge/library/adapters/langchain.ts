// `knowing/langchain`: a cache for LangChain.js. Its own `cache` field is not asked by `stream()`, is not shown images,
// and for many providers is not told the model's name, so `cached` goes around a chat model instead.
import { BaseCache } from '@langchain/core/caches';
import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage, AIMessageChunk, type BaseMessage, convertToChunk } from '@langchain/core/messages';
import { type ChatGeneration, ChatGenerationChunk, type Generation } from '@langchain/core/outputs';
import type { Runnable } from '@langchain/core/runnables';
import { KnowingError } from '../../core/errors.ts';
import { type AdapterOptions, type Answers, answersIn, type CacheSource, type Request } from './answers.ts';

export type { AdapterOptions, CacheSource };

/** A message is stored without its id, since a graph takes two messages with one id for the same. */
interface Stored extends Generation {
  isChunk?: boolean;
  message?: Pick<AIMessage, 'content' | 'tool_calls' | 'additional_kwargs' | 'response_metadata'>;
}

/** How providers say that an answer was cut short. */
const UNFINISHED = /length|max_|filter|safety|refusal|error|incomplete/i;

async function keep(answers: Answers<Stored[]>, request: () => Request, generations: Generation[]): Promise<void> {
  const stored: Stored[] = [];
  let callsTools = false;
  for (const { text, generationInfo, message } of generations as (Generation & { message?: AIMessage })[]) {
    const said = { ...generationInfo, ...message?.response_metadata };
    const reason = said.finish_reason ?? said.finishReason ?? said.stop_reason ?? said.stopReason ?? said.done_reason;
    if (UNFINISHED.test(String(reason ?? said.status)) || message?.invalid_tool_calls?.length) return;
    const { content = text, tool_calls = [], additional_kwargs = {}, response_metadata = {} } = message ?? {};
    const calls = tool_calls.length > 0 || additional_kwargs.function_call !== undefined;
    if (content.length === 0 && !calls) return;
    callsTools ||= calls;
    stored.push({
      text,
      generationInfo,
      isChunk: AIMessageChunk.isInstance(message),
      message: message && { content, tool_calls, additional_kwargs, response_metadata },
    });
  }
  if (stored.length > 0) await answers.set(request, stored, callsTools);
}

/** A hit costs no tokens. */
function generationOf({ message, isChunk, ...generation }: Stored): Generation | ChatGeneration {
  if (!message) return generation;
  const usage_metadata = { input_tokens: 0, output_tokens: 0, total_tokens: 0 };
  const response_metadata = { ...message.response_metadata, cached: true };
  const whole = new AIMessage({ ...message, response_metadata, usage_metadata });
  return { ...generation, message: isChunk ? convertToChunk(whole) : whole };
}

/** What LangChain writes in a chat's text in place of a picture or another attachment. */
const ATTACHMENT = /\[(?:image|audio|video|file|text-plain file|document|media|input_\w+)\]/;

/** LangChain gives a chat as one text, with a line that starts with the role for each message. */
function requestOfText(prompt: string, llmKey: string): Request {
  if (!llmKey.includes('_model:"base_chat_model"'))
    return { settings: llmKey, messages: [{ role: 'user', content: prompt }] };
  const messages = prompt.split(/\n(?=(?:Human|AI|System|Tool): )/).map((line) => {
    const [, content] = /^Human: (.*)/s.exec(line) ?? [];
    return content === undefined ? { role: 'other', content: line } : { role: 'user', content };
  });
  return { settings: llmKey, messages };
}

/** For the `cache` field of any model. A chat with an attachment is not cached. */
export class KnowingCache extends BaseCache {
  readonly #answers: Answers<Stored[]>;

  constructor(source: CacheSource = {}, options: AdapterOptions = {}) {
    super();
    this.#answers = answersIn(source, options);
  }

  async lookup(prompt: string, llmKey: string): Promise<Generation[] | null> {
    return (await this.#answers.get(() => requestOfText(prompt, llmKey)))?.map(generationOf) ?? null;
  }

  async update(prompt: string, llmKey: string, generations: Generation[]): Promise<void> {
    if (!ATTACHMENT.test(prompt)) await keep(this.#answers, () => requestOfText(prompt, llmKey), generations);
  }
}

/** Options of a call that say how LangChain runs it, and not what is asked. */
const OF_THE_RUN = 'signal promptIndex timeout version callbacks tags metadata runName runId configurable'.split(' ');

function requestOf(model: BaseChatModel, chat: BaseMessage[], call: BaseChatModel['ParsedCallOptions']): Request {
  const options = Object.entries(call).filter(([name]) => !OF_THE_RUN.includes(name));
  const settings = [
    model._llmType(),
    model._identifyingParams(),
    model.getLsParams(call),
    model.invocationParams(call),
  ];
  const messages = chat.map((message) => {
    const {
      type,
      content,
      name,
      additional_kwargs,
      role = type,
      tool_calls,
      tool_call_id,
    } = message as BaseMessage & Partial<{ role: string; tool_calls: unknown; tool_call_id: string }>;
    return { role, content, name, additional_kwargs, tool_calls, tool_call_id };
  });
  return { settings: [...settings, Object.fromEntries(options)], messages };
}

function around<Model extends BaseChatModel>(model: Model, answers: Answers<Stored[]>): Model {
  const outer: Model = Object.create(model);

  outer._generate = async (chat, call, run) => {
    const request = (): Request => requestOf(model, chat, call);
    const hit = await answers.get(request);
    call.signal?.throwIfAborted();
    if (hit) await run?.handleLLMNewToken(hit[0].text);
    const result = hit
      ? { generations: hit.map(generationOf) as ChatGeneration[] }
      : await model._generate(chat, call, run);
    if (!hit && !call.signal?.aborted) await keep(answers, request, result.generations);
    return result;
  };

  // LangChain tells by this comparison whether a model streams.
  if (model._streamResponseChunks !== BaseChatModel.prototype._streamResponseChunks) {
    outer._streamResponseChunks = async function* (chat, call, run) {
      const request = (): Request => requestOf(model, chat, call);
      const [hit] = ((await answers.get(request))?.map(generationOf) ?? []) as ChatGeneration[];
      call.signal?.throwIfAborted();
      if (hit) {
        const chunk = new ChatGenerationChunk({ ...hit, message: convertToChunk(hit.message) as AIMessageChunk });
        yield chunk;
        await run?.handleLLMNewToken(chunk.text, undefined, undefined, undefined, undefined, { chunk });
        return;
      }
      let whole: ChatGenerationChunk | undefined;
      for await (const chunk of model._streamResponseChunks(chat, call, run)) {
        whole = whole?.concat(chunk) ?? chunk;
        yield chunk;
      }
      if (whole && !call.signal?.aborted) await keep(answers, request, [whole]);
    };
    // A provider's own stream of events would pass by the chunks.
    outer._streamChatModelEvents = BaseChatModel.prototype._streamChatModelEvents;
  }

  // These give a new model, or a binding of one.
  const { bindTools } = model;
  outer.withConfig = (config) => aroundAny(model.withConfig(config), answers);
  if (bindTools) outer.bindTools = (tools, call) => aroundAny(bindTools.call(model, tools, call), answers);
  return outer;
}

function aroundAny<Model extends Runnable>(model: Model, answers: Answers<Stored[]>): Model {
  const { bound, _modelType } = model as Model & { bound?: Runnable; _modelType?: () => string };
  if (bound) return Object.assign(Object.create(model), { bound: aroundAny(bound, answers) });
  if (_modelType?.call(model) === 'base_chat_model') return around(model as Model & BaseChatModel, answers);
  throw new KnowingError('invalid_field', 'cached takes a chat model. Give any other a KnowingCache as its cache.');
}

/**
 * The chat model behind a cache, for whole answers and streamed ones. The model that is passed in stays as it is.
 *
 * @example
 * const model = cached(new ChatOpenAI({ model: 'gpt-5' }), { path: 'cache.db' });
 */
export function cached<Model extends Runnable>(
  model: Model,
  source: CacheSource = {},
  options: AdapterOptions = {},
): Model {
  return aroundAny(model, answersIn(source, options));
}
