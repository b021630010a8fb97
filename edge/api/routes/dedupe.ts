import { z } from 'zod';
import { optionsOf } from '../../core/options.ts';
import { dedupe, dedupeSessionOptions } from '../../core/tasks/dedupe.ts';
import { headOf, type Job } from '../jobs/job.ts';
import { MAX_TEXTS } from '../limits.ts';
import { flag, listOf, options, text } from './fields.ts';
import { jobRoute } from './route.ts';
import { head, index, score } from './verdict.ts';

const dedupeRequest = z.strictObject({
  texts: listOf(text, MAX_TEXTS).describe(`Up to ${MAX_TEXTS} texts.`),
  ...options,
  threshold: options.threshold.describe('The score that a duplicate must reach. The default is chosen for precision.'),
  strict: flag.describe('Keep texts that differ in a number, an identifier or code apart. On by default.'),
  explain: flag.describe('Has no effect here.'),
});

const dedupeAnswer = z.object({
  ...head,
  groups: z
    .array(
      z.object({
        keep: z.int().describe("The place of the group's first text."),
        duplicates: z.array(z.object({ index, score: score.describe('Against the kept text.') })),
      }),
    )
    .describe('A text with no duplicate is in no group.'),
});

export const dedupeRoute = jobRoute({
  path: '/v1/dedupe',
  operationId: 'dedupe',
  summary: 'Group texts that mean the same',
  request: dedupeRequest,
  example: { texts: ['Invoice 1041 is overdue.', 'Invoice 1042 is overdue.', 'The invoice 1041 is overdue.'] },
  answer: dedupeAnswer,
  jobOf: ({ texts, ...request }): Job<z.infer<typeof dedupeAnswer>> => ({
    options: dedupeSessionOptions(optionsOf(request)),
    list: 'texts',
    items: texts.map((text) => [text]),
    fieldOf: (i) => `texts[${i}]`,
    async run(session, stamp) {
      const duplicates = await dedupe(session, texts, { threshold: request.threshold, strict: request.strict });
      return { ...headOf(session, stamp, [duplicates]), groups: duplicates.groups };
    },
  }),
});
