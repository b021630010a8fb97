import { HTTPException } from 'hono/http-exception';
import type { Pair } from '../../core/types.ts';
import { type Call, dispatch } from '../jobs/dispatch.ts';
import { type Job, type ServedVerdict, stamped } from '../jobs/job.ts';
import { asProblem, CLIENT_LEFT, PROBLEMS, Problem } from '../problem.ts';

/** How one arm did on some pairs: its verdicts when the status is 200, and else what it threw. */
export interface Attempt {
  status: number;
  verdicts?: ServedVerdict[];
  release?: string;
  error?: unknown;
}

/** The model is named to the origin too, so that it answers from the same arm. */
function armJob({ job }: Call, pairs: readonly Pair[], model: string): Job<{ results: ServedVerdict[] }> {
  const options = { ...job.options, model };
  return {
    options,
    list: 'pairs',
    items: pairs.map(({ text_a, text_b }) => [text_a, text_b]),
    fieldOf: job.fieldOf,
    forwarded: { path: '/v1/paraphrase/batch', request: { pairs, ...options } },
    run: async (session, stamp) => ({ results: (await session.checkMany(pairs)).map((one) => stamped(one, stamp)) }),
  };
}

/** Checks pairs on an arm's model, here or on the origin. It never rejects. */
export async function attempt(call: Call, pairs: readonly Pair[], model: string): Promise<Attempt> {
  try {
    const { answer, release } = await dispatch({ ...call, models: [model], job: armJob(call, pairs, model) });
    return { status: 200, verdicts: answer.results, release };
  } catch (thrown) {
    // The caller named no model, so the origin's refusal of it is no mistake of theirs.
    const isLacking = thrown instanceof HTTPException && thrown.status === 422;
    const error = isLacking ? new Problem('origin_unavailable', `The origin lacks ${model}. Try again later.`) : thrown;
    const { status } = error instanceof HTTPException ? error : PROBLEMS[asProblem(error).code];
    return { status: call.signal.aborted ? CLIENT_LEFT : status, error };
  }
}
