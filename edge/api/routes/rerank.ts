// Cohere's and Jina's format. Its clients were written for other servers, so it takes all that it can make sense of.

import { z } from 'zod';
import { optionsOf } from '../../core/options.ts';
import { rank } from '../../core/tasks/rank.ts';
import type { ApiContext, Routing } from '../deployment.ts';
import { type Document, readDocuments, TEXT_FIELDS } from '../jobs/documents.ts';
import { headOf, type Job } from '../jobs/job.ts';
import { MAX_DOCUMENTS } from '../limits.ts';
import { flag, listOf, must, options, text } from './fields.ts';
import { jobRoute } from './route.ts';
import { head, index, judged, probability, score, warnings } from './verdict.ts';

/** A name like those of our own models is a slip, and is refused. */
const OWN_NAME = /^(knowing|bimpm)/i;

const howMany = z
  .int({ error: must('a whole number, or 0 for all') })
  .min(0)
  .optional();

const rerankRequest = z.object({
  query: text.describe('The text that every document is compared with.'),
  documents: listOf(z.unknown(), MAX_DOCUMENTS).describe(
    `Up to ${MAX_DOCUMENTS} strings, or objects with a "text". One without text comes last, and a long one is cut short.`,
  ),
  top_n: howMany.describe('Return only this many of the best. 0 means all.'),
  top_k: howMany.describe('Another name for top_n.'),
  return_documents: flag.describe(
    "Add each document to its result. Off by default, unless the model's name is Jina's.",
  ),
  rank_fields: listOf(z.string({ error: must('a string') }), 16)
    .optional()
    .describe(`The fields of a document that are read, in order. By default, the first of ${TEXT_FIELDS.join(', ')}.`),
  ...options,
  model: z
    .string({ error: must('a string of at most 256 characters') })
    .max(256)
    .optional()
    .describe("A model's id from /v1/models. The name of another service's reranker means the default."),
});

const rerankWarnings = z
  .array(z.enum([...warnings.element.options, 'empty_document']))
  .describe(warnings.description ?? '');

const rerankAnswer = z.object({
  ...head,
  warnings: rerankWarnings,
  threshold: probability,
  results: z
    .array(
      z.object({
        index,
        relevance_score: score,
        document: z.record(z.string(), z.unknown()).optional().describe('Comes with return_documents.'),
        ...judged,
        warnings: rerankWarnings,
      }),
    )
    .describe('Best first.'),
  usage: z.object({ total_tokens: z.int() }),
  meta: z.object({ api_version: z.object({ version: z.string() }) }),
});

type RerankRequest = z.infer<typeof rerankRequest>;
type RerankAnswer = z.infer<typeof rerankAnswer>;
type Result = RerankAnswer['results'][number];

/** The model that a name asks for: none for that of another service's reranker, which its client must send. */
async function ownModel(c: ApiContext, { originModels }: Routing, name = ''): Promise<string | undefined> {
  const ids = [...(await c.env.engine.models()).map(({ id }) => id), ...originModels];
  return ids.includes(name) || OWN_NAME.test(name) ? name : undefined;
}

function rerankJob(
  request: RerankRequest,
  read: Document[],
  model: string | undefined,
  apiVersion: string,
): Job<RerankAnswer> {
  const { query, top_n, top_k, return_documents = request.model?.startsWith('jina-') } = request;
  const scored = read.filter(({ text }) => text !== '');
  const texts = scored.map(({ text }) => text);

  function withDocument(result: Result): Result {
    return { ...result, document: read[result.index].asObject };
  }

  return {
    options: { ...optionsOf(request), model },
    list: 'documents',
    items: read.map(({ text }) => (text === '' ? [] : [text])),
    fieldOf: (i) => `documents[${i}]`,
    query,
    // Without the foreign name, which may be that of a model that the origin keeps to itself.
    forwarded: { path: `/v${apiVersion}/rerank`, request: { ...request, model, return_documents } },
    async run(session, stamp) {
      const ranked = (await rank(session, query, texts)).map((verdict) => {
        const { index, isCut } = scored[verdict.index];
        const { score: relevance_score, paraphrase, tokens, warnings, evidence } = verdict;
        const all = isCut ? [...new Set(['truncated' as const, ...warnings])] : warnings;
        return { index, relevance_score, paraphrase, tokens, warnings: all, evidence };
      });
      const empty = read
        .filter(({ text }) => text === '')
        .map(
          ({ index }): Result => ({
            index,
            relevance_score: 0,
            paraphrase: false,
            tokens: 0,
            warnings: ['empty_document'],
          }),
        );
      const results = [...ranked, ...empty].slice(0, top_n || top_k || undefined);
      const head = headOf(session, stamp, ranked);
      return {
        ...head,
        warnings: empty.length > 0 ? [...head.warnings, 'empty_document'] : head.warnings,
        threshold: session.threshold,
        results: return_documents ? results.map(withDocument) : results,
        usage: { total_tokens: stamp.tokens },
        meta: { api_version: { version: apiVersion } },
      };
    },
  };
}

export const rerankRoutes = [
  { path: '/v1/rerank', operationId: 'rerankV1', apiVersion: '1' },
  { path: '/v2/rerank', operationId: 'rerankV2', apiVersion: '2' },
  { path: '/rerank', operationId: 'rerank', apiVersion: '1' },
].map(({ apiVersion, ...names }) =>
  jobRoute({
    ...names,
    summary: "Rank documents by whether they mean the same as a query, in Cohere's and Jina's format",
    request: rerankRequest,
    example: {
      query: 'How do I reset my password?',
      documents: ['Where is my order?', 'How can I reset my password?'],
    },
    answer: rerankAnswer,
    foreignTokens: true,
    async jobOf(request, c, { routing }, work) {
      const read = await readDocuments(request.documents, request.rank_fields ?? [], work);
      const job = rerankJob(request, read, await ownModel(c, routing, request.model), apiVersion);
      return { ...job, maxTokens: routing.maxRerankTokens };
    },
  }),
);
