// The two routes that give verdicts on pairs. Only these join experiments and take feedback.
import type { z } from 'zod';
import type { Pair } from '../core/types.ts';
import type { batchAnswer, paraphraseAnswer } from './answers.ts';
import { enrol } from './experiments/enrolment.ts';
import { runTrial } from './experiments/trial.ts';
import { type Call, dispatch } from './jobs/dispatch.ts';
import { inBackground } from './records/background.ts';
import { recordVerdicts } from './records/verdicts.ts';
import type { batchRequest, paraphraseRequest } from './requests.ts';

export type CheckRequest = z.infer<typeof paraphraseRequest> | z.infer<typeof batchRequest>;

export async function serveChecks(call: Call, request: CheckRequest): Promise<Response> {
  const pairs: Pair[] = 'pairs' in request ? request.pairs : [request];
  const enrolment = await enrol(call, pairs, request.user);
  if (enrolment) return runTrial(call, request, pairs, enrolment);

  const response = await dispatch(call);
  if (response.ok) {
    inBackground(call, async (records) => {
      const answer: z.infer<typeof paraphraseAnswer | typeof batchAnswer> = await response.clone().json();
      const verdicts = 'results' in answer ? answer.results : [answer];
      const answered = verdicts.map((verdict, place) => ({ pair: pairs[place], verdict }));
      await recordVerdicts(records, { request: crypto.randomUUID(), caller: call.caller }, answered);
    });
  }
  return response;
}
