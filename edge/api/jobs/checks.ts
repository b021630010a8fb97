// What the two routes that give verdicts on pairs share: only they join experiments and take feedback.
import type { Pair } from '../../core/types.ts';
import { enrol } from '../experiments/enrolment.ts';
import { runTrial } from '../experiments/trial.ts';
import { inBackground } from '../records/background.ts';
import { recordVerdicts } from '../records/verdicts.ts';
import { type Call, dispatch, type Served } from './dispatch.ts';
import type { Job, ServedVerdict } from './job.ts';

export interface CheckJob<Answer extends object> extends Job<Answer> {
  pairs: Pair[];
  /** Of each pair's verdict. */
  ids: string[];
  user?: string;
  verdictsOf(answer: Answer): ServedVerdict[];
  /** The answer that holds these verdicts, which the arms of an experiment gave. */
  answerOf(verdicts: ServedVerdict[]): Answer;
}

export async function serveChecks<Answer extends object>(call: Call<CheckJob<Answer>>): Promise<Served<Answer>> {
  const { pairs, ids, user, verdictsOf, answerOf } = call.job;
  const enrolment = await enrol(call, pairs, user);
  if (enrolment) {
    const { answer: verdicts, release } = await runTrial(call, pairs, ids, enrolment);
    return { answer: answerOf(verdicts), release };
  }

  const served = await dispatch(call);
  inBackground(call, async (records) => {
    const answered = verdictsOf(served.answer).map((verdict, place) => ({ pair: pairs[place], verdict }));
    await recordVerdicts(records, { request: crypto.randomUUID(), caller: call.caller }, answered);
  });
  return served;
}
