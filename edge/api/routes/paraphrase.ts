import { z } from 'zod';
import { optionsOf } from '../../core/options.ts';
import { type CheckJob, serveChecks } from '../jobs/checks.ts';
import { type ServedVerdict, stamped } from '../jobs/job.ts';
import { options, pair } from './fields.ts';
import { jobRoute } from './route.ts';
import { verdict } from './verdict.ts';

export const paraphraseRoute = jobRoute({
  path: '/v1/paraphrase',
  operationId: 'check',
  summary: 'Say whether two texts mean the same',
  request: z.strictObject({ ...pair, ...options }),
  example: { text_a: 'RAM loses its contents without power.', text_b: 'Main memory is volatile.', explain: true },
  answer: verdict,
  jobOf({ text_a, text_b, user, ...request }, c): CheckJob<ServedVerdict> {
    const pairs = [{ text_a, text_b }];
    return {
      options: optionsOf(request),
      list: 'pairs',
      items: [[text_a, text_b]],
      fieldOf: (_, side) => `text_${'ab'[side]}`,
      pairs,
      user,
      ids: [c.var.requestId],
      run: async (session, stamp) => stamped((await session.checkMany(pairs))[0], stamp),
      verdictsOf: (answer) => [answer],
      answerOf: ([only]) => only,
    };
  },
  serve: serveChecks,
});
