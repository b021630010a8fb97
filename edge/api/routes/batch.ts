import { z } from 'zod';
import { optionsOf } from '../../core/options.ts';
import { type CheckJob, serveChecks } from '../jobs/checks.ts';
import { type Head, headOf, type ServedVerdict, stamped } from '../jobs/job.ts';
import { MAX_PAIRS } from '../limits.ts';
import { listOf, must, options, pair } from './fields.ts';
import { jobRoute } from './route.ts';
import { experiment, head, verdict } from './verdict.ts';

const batchRequest = z.strictObject({
  pairs: listOf(z.object(pair, { error: must('an object with text_a and text_b') }), MAX_PAIRS).describe(
    `Up to ${MAX_PAIRS} pairs.`,
  ),
  ...options,
});

const batchAnswer = z.object({
  ...head,
  experiment: experiment.describe('As in the results, when they all have the same arm.'),
  tokens: z.int().describe("The sum of the results' tokens."),
  results: z.array(verdict).describe('In the order of the pairs.'),
});

type BatchAnswer = z.infer<typeof batchAnswer>;

function batchOf({ id, model, version, served_by, warnings }: Head, results: ServedVerdict[]): BatchAnswer {
  const arms = new Set(results.map(({ experiment }) => experiment?.arm));
  return {
    ...{ id, model, version, served_by },
    experiment: arms.size === 1 ? results[0].experiment : undefined,
    warnings: [...new Set([...results.flatMap((result) => result.warnings), ...warnings])],
    tokens: results.reduce((sum, { tokens }) => sum + tokens, 0),
    results,
  };
}

export const batchRoute = jobRoute({
  path: '/v1/paraphrase/batch',
  operationId: 'checkMany',
  summary: 'Check many pairs',
  request: batchRequest,
  example: {
    pairs: [
      { text_a: 'Turn on the alarm.', text_b: 'Switch the alarm on.' },
      { text_a: 'Turn on the alarm.', text_b: 'Turn off the alarm.' },
    ],
  },
  answer: batchAnswer,
  jobOf({ pairs, user, ...request }, c): CheckJob<BatchAnswer> {
    const id = c.var.requestId;
    const ids = pairs.map((_, i) => `${id}-${i}`);
    return {
      options: optionsOf(request),
      list: 'pairs',
      items: pairs.map(({ text_a, text_b }) => [text_a, text_b]),
      fieldOf: (i, side) => `pairs[${i}].text_${'ab'[side]}`,
      pairs,
      user,
      ids,
      async run(session, stamp) {
        const results = (await session.checkMany(pairs)).map((one, i) => stamped(one, { ...stamp, id: ids[i] }));
        return batchOf(headOf(session, stamp, []), results);
      },
      verdictsOf: ({ results }) => results,
      answerOf: (results) => batchOf({ ...results[0], id }, results),
    };
  },
  serve: serveChecks,
});
