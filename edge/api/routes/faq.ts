import { z } from 'zod';
import { FAQ_THRESHOLD } from '../../core/tasks/faq/odds.ts';
import { WITNESSES } from '../../core/tasks/faq/reversals.ts';
import { faqSessionOptions, MAX_SUGGESTIONS, matchFaq } from '../../core/tasks/faq.ts';
import { headOf, type Job } from '../jobs/job.ts';
import { matchingJob, storedList } from '../jobs/stored.ts';
import { name, options, text, topN } from './fields.ts';
import { jobRoute } from './route.ts';
import { head, probability } from './verdict.ts';

const faqRequest = z
  .strictObject({
    text: text.describe('The message.'),
    top_n: topN(MAX_SUGGESTIONS).describe('How many suggestions to give. The default is 3.'),
    ...options,
    threshold: options.threshold.describe(`The confidence that an answer needs. The default is ${FAQ_THRESHOLD}.`),
    model: name.describe('If given, it must be the model that encoded the FAQ.'),
  })
  .omit({ glossary: true, strict: true, explain: true });

const faqAnswer = z.object({
  ...head,
  intent: z.string().nullable().describe('Null when the FAQ does not cover the message.'),
  confidence: probability.describe('The probability that the first suggestion is right.'),
  threshold: probability,
  suggestions: z
    .array(z.object({ intent: z.string(), text: z.string().describe('Its nearest wording.'), confidence: probability }))
    .describe('The likeliest intents, best first, whether or not one reaches the threshold.'),
});

export const faqRoute = jobRoute({
  path: '/v1/faqs/{name}/match',
  parameter: { noun: 'FAQ', example: 'faq' },
  operationId: 'matchFaq',
  summary: "Find a message's intent in an FAQ that is built into the deployment",
  request: faqRequest,
  example: { text: 'parcel still not here' },
  answer: faqAnswer,
  async jobOf(request, c, _, { memo }): Promise<Job<z.infer<typeof faqAnswer>>> {
    const faq = await storedList(c, 'faq');
    const job = matchingJob(request, faq, { checks: WITNESSES, models: await c.env.engine.models(), memo });
    return {
      ...job,
      options: faqSessionOptions(job.options),
      shrink: 'Shorten text.',
      async run(session, stamp) {
        const result = await matchFaq(session, faq, request.text, {
          threshold: request.threshold,
          topN: request.top_n,
        });
        return { ...headOf(session, stamp, [result]), ...result, warnings: [...result.warnings, ...stamp.warnings] };
      },
    };
  },
});
