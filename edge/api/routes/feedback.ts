import { z } from 'zod';
import { Problem } from '../problem.ts';
import { databaseFailed, requireRecords } from '../records/required.ts';
import { recordLabel } from '../records/verdicts.ts';
import { must } from './fields.ts';
import { postRoute } from './route.ts';

const feedbackRequest = z.strictObject({
  id: z
    .string({ error: must("a verdict's id") })
    .min(1)
    .max(256)
    .describe('The id of a check, or of one result of a batch.'),
  label: z
    .union([z.boolean(), z.literal([0, 1])], {
      error: must('true or 1 if the texts mean the same, and else false or 0'),
    })
    .describe('Whether the two texts do mean the same, whatever the verdict was.'),
});

export const feedbackRoute = postRoute(
  {
    path: '/v1/feedback',
    operationId: 'feedback',
    summary: 'Say what the verdict of one of your earlier checks should have been',
    request: feedbackRequest,
    example: { id: 'the-id-of-a-check', label: true },
  },
  async (c, { settings, caller, request: { id, label } }) => {
    const labelling = recordLabel(requireRecords(c, settings), caller, id, Number(label));
    if (await labelling.catch((error) => databaseFailed(c, error))) return c.body(null, 204);
    throw new Problem(
      'unknown_answer',
      `id is not that of a verdict given to this ${caller.key ? 'key' : 'address without a key'}, or it has expired. ` +
        'Send the id of a check, or of one result of a batch, as the caller who got it.',
    );
  },
);
