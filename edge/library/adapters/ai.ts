// `knowing/ai`: a cache for the AI SDK. A streamed answer and a whole one share an entry.
import { type LanguageModelMiddleware, simulateStreamingMiddleware, wrapLanguageModel } from 'ai';
import { type AdapterOptions, answersIn, type CacheSource, type Request } from './answers.ts';

export type { AdapterOptions, CacheSource };

type Call = Parameters<NonNullable<LanguageModelMiddleware['wrapStream']>>[0];
type Result = Awaited<ReturnType<Call['doGenerate']>>;
type Part = Awaited<ReturnType<Call['doStream']>>['stream'] extends ReadableStream<infer Each> ? Each : never;
type Answer = Pick<Result, 'content' | 'finishReason' | 'structuredOutputText'>;
type Block = Extract<Result['content'][number], { type: 'text' | 'reasoning' }>;

/** The parts of a stream that are no part of the answer. A tool's input comes again whole. */
const PASSING = /^(?:stream-start|response-metadata|tool-input-.*|ping|raw)$/;

function requestOf({ model: { provider, modelId }, params }: Call): Request {
  const { prompt, abortSignal: _, includeRawChunks: __, headers = {}, ...settings } = params;
  const own = Object.entries(headers).filter(([name]) => name.toLowerCase() !== 'user-agent');
  return { settings: { provider, modelId, headers: own, ...settings }, messages: prompt };
}

/** A hit costs no tokens. */
const resultOf = (answer: Answer): Result => ({
  ...answer,
  usage: {
    inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
    outputTokens: { total: 0, text: 0, reasoning: 0 },
  },
  providerMetadata: { knowing: { cached: true } },
  warnings: [],
});

/** Nothing for a stream that failed or did not finish. */
function answerOf(parts: Part[]): Answer | undefined {
  const content: Result['content'] = [];
  const blocks = new Map<string, Block>();
  let finishReason: Result['finishReason'] | undefined;
  for (const part of parts) {
    const [, kind, step] = /^(text|reasoning)-(start|delta|end)$/.exec(part.type) ?? [];
    if (part.type === 'error') return undefined;
    if (part.type === 'finish') finishReason = part.finishReason;
    else if (kind) {
      const { type: _, id, delta = '', ...details } = part as Extract<Part, { type: 'text-delta' }>;
      if (step === 'start')
        blocks.set(kind + id, content[content.push({ type: kind, text: '' } as Block) - 1] as Block);
      const block = blocks.get(kind + id);
      if (!block) return undefined;
      const providerMetadata = details.providerMetadata ?? block.providerMetadata;
      Object.assign(block, details, { text: block.text + delta, providerMetadata });
    } else if (!PASSING.test(part.type)) content.push(part as Result['content'][number]);
  }
  return finishReason && { content, finishReason };
}

/** A middleware for `wrapLanguageModel`. It stores only answers that are complete and hold no files. */
export function cacheMiddleware(source: CacheSource = {}, options: AdapterOptions = {}): LanguageModelMiddleware {
  const answers = answersIn<Answer>(source, options);

  async function find(call: Call): Promise<Result | undefined> {
    const answer = await answers.get(() => requestOf(call));
    call.params.abortSignal?.throwIfAborted();
    return answer && resultOf(answer);
  }

  async function keep(call: Call, { content, finishReason, structuredOutputText }: Answer): Promise<void> {
    const has = (kind: string): boolean => content.some(({ type }) => type.includes(kind));
    const isComplete = ['stop', 'tool-calls'].includes(finishReason.unified) && !call.params.abortSignal?.aborted;
    if (!isComplete || content.length === 0 || has('file')) return;
    await answers.set(() => requestOf(call), { content, finishReason, structuredOutputText }, has('tool'));
  }

  return {
    specificationVersion: 'v4',
    async wrapGenerate(call) {
      const hit = await find(call);
      const result = hit ?? (await call.doGenerate());
      if (!hit) await keep(call, result);
      return result;
    },
    async wrapStream(call) {
      const hit = call.params.includeRawChunks ? undefined : await find(call);
      const replay = hit && simulateStreamingMiddleware().wrapStream?.({ ...call, doGenerate: async () => hit });
      if (replay) return replay;
      const { stream, ...rest } = await call.doStream();
      const parts: Part[] = [];
      const recorder = new TransformStream<Part, Part>({
        transform(part, controller) {
          parts.push(part);
          controller.enqueue(part);
        },
        async flush() {
          const answer = answerOf(parts);
          if (answer) await keep(call, answer);
        },
      });
      return { ...rest, stream: stream.pipeThrough(recorder) };
    },
  };
}

/**
 * The model behind a cache.
 *
 * @example
 * const model = cached(openai('gpt-5'), { path: 'cache.db' });
 */
export const cached = (
  model: Parameters<typeof wrapLanguageModel>[0]['model'],
  source?: CacheSource,
  options?: AdapterOptions,
): ReturnType<typeof wrapLanguageModel> => wrapLanguageModel({ model, middleware: cacheMiddleware(source, options) });
