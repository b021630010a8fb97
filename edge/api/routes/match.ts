import { z } from 'zod';
import { confirmedFor, match } from '../../core/tasks/match.ts';
import { headOf, type Job } from '../jobs/job.ts';
import { matchingJob, storedList } from '../jobs/stored.ts';
import { MAX_MATCHES } from '../limits.ts';
import { name, options, text, topN } from './fields.ts';
import { jobRoute } from './route.ts';
import { evidence, head, probability, score } from './verdict.ts';

/** A collection was encoded through the deployment's glossary, so a request brings none. */
const matchRequest = z
  .strictObject({
    text: text.describe('The text to find in the collection.'),
    top_n: topN(MAX_MATCHES).describe(
      'Return at most this many. The default is 3, and each beyond it costs one more check.',
    ),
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

export const matchRoute = jobRoute({
  path: '/v1/collections/{name}/match',
  parameter: { noun: 'collection', example: 'faq' },
  operationId: 'match',
  summary: 'Find the entries that mean the same as a text, in a list that is built into the deployment',
  request: matchRequest,
  example: { text: 'How can I reset my password?', top_n: 1 },
  answer: matchAnswer,
  async jobOf(request, c, _, { memo }): Promise<Job<z.infer<typeof matchAnswer>>> {
    const list = await storedList(c, 'collection');
    return {
      ...matchingJob(request, list, { checks: confirmedFor(request.top_n), models: await c.env.engine.models(), memo }),
      shrink: 'Lower top_n, or shorten text.',
      async run(session, stamp) {
        const result = await match(session, list.entries, request.text, { topN: request.top_n });
        return { ...result, ...headOf(session, stamp, [result]) };
      },
    };
  },
});
