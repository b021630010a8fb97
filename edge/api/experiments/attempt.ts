import type { z } from 'zod';
import type { batchAnswer, paraphraseAnswer } from '../answers.ts';
import type { CheckRequest } from '../checks.ts';
import { type Call, dispatch } from '../jobs/dispatch.ts';
import { batchJob, paraphraseJob } from '../jobs/job.ts';
import { asProblem, CLIENT_LEFT, PROBLEMS, Problem } from '../problem.ts';

export type ServedVerdict = z.infer<typeof paraphraseAnswer>;

/** How one arm did on some pairs. */
export interface Attempt {
  status: number;
  /** When the status is 200. */
  verdicts?: ServedVerdict[];
  /** The arm's response, whose body has been read if it held verdicts. Throws what the arm threw. */
  outcome(): Response;
}

/** The model is named in the body too, so that an origin answers from the same arm. */
function callFor(call: Call, request: CheckRequest, model: string): Call {
  const named = { ...request, model };
  return { ...call, body: JSON.stringify(named), job: 'pairs' in named ? batchJob(named) : paraphraseJob(named) };
}

/** Runs a request on an arm's model, here or on the origin. It never rejects. */
export async function attempt(call: Call, request: CheckRequest, model: string): Promise<Attempt> {
  try {
    const response = await dispatch(callFor(call, request, model));
    // The caller named no model, so this is no mistake of theirs.
    if (response.status === 422) throw new Problem('origin_unavailable', `The origin lacks ${model}. Try again later.`);
    if (!response.ok) return { status: response.status, outcome: () => response };
    const answer: ServedVerdict | z.infer<typeof batchAnswer> = await response.json();
    return { status: 200, verdicts: 'results' in answer ? answer.results : [answer], outcome: () => response };
  } catch (error) {
    return {
      status: call.signal.aborted ? CLIENT_LEFT : PROBLEMS[asProblem(error).code].status,
      outcome() {
        throw error;
      },
    };
  }
}
