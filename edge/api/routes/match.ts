import { z } from 'zod';
import { covers, modelFor, unreadLanguage } from '../../core/models/language.ts';
import { optionsOf } from '../../core/options.ts';
import { acceptOnce } from '../../core/prepare.ts';
import { confirmedFor, match } from '../../core/tasks/match.ts';
import type { ModelInfo, StoredCollection } from '../../core/types.ts';
import type { Memo } from '../../core/work.ts';
import type { ApiContext } from '../deployment.ts';
import { headOf, type Job } from '../jobs/job.ts';
import { MAX_MATCHES } from '../limits.ts';
import { Problem } from '../problem.ts';
import { must, name, options, text } from './fields.ts';
import { jobRoute } from './route.ts';
import { evidence, head, probability, score } from './verdict.ts';

/** A collection was encoded through the deployment's glossary, so a request brings none. */
const matchRequest = z
  .strictObject({
    text: text.describe('The text to find in the collection.'),
    top_n: z
      .int({ error: must(`a whole number from 1 to ${MAX_MATCHES}`) })
      .min(1)
      .max(MAX_MATCHES)
      .optional()
      .describe('Return at most this many. The default is 3, and each beyond it costs one more check.'),
    ...options,
    model: name.describe('If given, it must be the model that encoded the collection.'),
  })
  .omit({ glossary: true });

const matchAnswer = z.object({
  ...head,
  threshold: probability,
  matches: z
    .array(
      z.object({
        index: z.int().describe("The entry's place in the collection, from 0."),
        text: z.string(),
        score,
        evidence,
      }),
    )
    .describe('Those that reach the threshold, best first. Empty when nothing means the same.'),
});

async function collectionOf(c: ApiContext): Promise<StoredCollection> {
  const name = c.req.param('name') ?? '';
  const names = await c.env.engine.collections();
  if (names.includes(name)) return c.env.engine.collection(name);
  const cure =
    names.length > 0 ? `Use one of: ${names.join(', ')}` : 'Its owner can add one with --collection NAME=FILE';
  throw new Problem('unknown_collection', `This deployment has no collection of that name. ${cure}.`);
}

/** The model that encoded a collection matches against it, but for a text that it does not read. */
function readerOf(models: ModelInfo[], id: string, pair: string[], memo: Memo): string {
  acceptOnce(memo, pair[0], 'text');
  const [encoder, reader] = [models.find((model) => model.id === id), modelFor(models, pair, memo)];
  return encoder && unreadLanguage(encoder, [pair[0]], memo) && covers(reader, encoder) ? reader.id : id;
}

function matchJob(
  request: z.infer<typeof matchRequest>,
  { model, entries }: StoredCollection,
  models: ModelInfo[],
  memo: Memo,
): Job<z.infer<typeof matchAnswer>> {
  if ((request.model ?? model) !== model) {
    throw new Problem('invalid_field', `model must be ${model}, which encoded this collection. Leave it out.`);
  }
  const { text } = request;
  // Which entries will be read is not known until the model has run, so one of average length stands in for each.
  const meanLength = entries.reduce((sum, entry) => sum + entry.text.length, 0) / entries.length;
  const typical = entries.find((entry) => entry.text.length >= meanLength)?.text ?? text;
  const isPinned = request.model !== undefined || request.version !== undefined;
  return {
    options: { ...optionsOf(request), model: isPinned ? model : readerOf(models, model, [text, typical], memo) },
    list: 'matches',
    items: Array(Math.min(confirmedFor(request.top_n), entries.length)).fill([text, typical]),
    fieldOf: () => 'text',
    shrink: 'Lower top_n, or shorten text.',
    async run(session, stamp) {
      const result = await match(session, entries, text, { topN: request.top_n });
      return { ...result, ...headOf(session, stamp, [result]) };
    },
  };
}

export const matchRoute = jobRoute({
  path: '/v1/collections/{name}/match',
  parameter: { noun: 'collection', example: 'faq' },
  operationId: 'match',
  summary: 'Find the entries that mean the same as a text, in a list that is built into the deployment',
  request: matchRequest,
  example: { text: 'How can I reset my password?', top_n: 1 },
  answer: matchAnswer,
  jobOf: async (request, c, _, { memo }) => matchJob(request, await collectionOf(c), await c.env.engine.models(), memo),
});
