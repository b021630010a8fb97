// A request in an experiment: record the exposure, ask the arm, answer, and only then ask the shadow.
import type { z } from 'zod';
import type { Pair } from '../../core/types.ts';
import type { batchAnswer } from '../answers.ts';
import type { CheckRequest } from '../checks.ts';
import { RELEASE_HEADER } from '../deployment.ts';
import type { Call } from '../jobs/dispatch.ts';
import { Problem } from '../problem.ts';
import { inBackground, pause } from '../records/background.ts';
import type { Records } from '../records/database.ts';
import { type Exposure, recordExposure } from '../records/exposures.ts';
import { recordShadowVerdicts, recordVerdicts } from '../records/verdicts.ts';
import type { Seat } from './assignment.ts';
import { type Attempt, attempt, type ServedVerdict } from './attempt.ts';
import type { Arm } from './declaration.ts';
import { type Enrolment, sizeOn } from './enrolment.ts';

/** Inference holds the isolate's one thread, so the answer must have left before the shadow's begins. */
const SHADOW_DELAY_MS = 50;

interface Trial extends Enrolment {
  call: Call;
  request: CheckRequest;
  /** Our own id for the request. */
  id: string;
  isSampled: boolean;
}

/** The pairs that fell to one arm, by their places in the request. */
interface Part extends Attempt {
  places: number[];
}

function partOf(request: CheckRequest, places: number[]): CheckRequest {
  return 'pairs' in request ? { ...request, pairs: places.map((place) => request.pairs[place]) } : request;
}

async function runPart({ call, request, id, seats, size, isSampled }: Trial, arm: Arm): Promise<Part> {
  const places = [...seats.keys()].filter((place) => seats[place].arm === arm);
  const exposure: Exposure = { request: id, createdAt: Date.now(), seats: places.map((place) => seats[place]) };
  if (isSampled) {
    inBackground(call, ({ database }) => recordExposure(database, exposure));
    // One turn of the event loop sends the row, so that it counts even if inference kills the isolate.
    await pause(0);
  }
  const result = await attempt({ ...call, size }, partOf(request, places), arm.model);
  if (isSampled) inBackground(call, ({ database }) => recordExposure(database, exposure, result));
  return { ...result, places };
}

/** The parts' verdicts in the order of the pairs, with the ids that they would have outside an experiment. */
function verdictsOf({ call, request, seats }: Trial, parts: readonly Part[]): ServedVerdict[] {
  const merged: ServedVerdict[] = [];
  for (const { places, verdicts = [] } of parts) {
    for (const [index, place] of places.entries()) {
      const id = 'pairs' in request ? `${call.requestId}-${place}` : call.requestId;
      const { experiment: name, arm } = seats[place];
      merged[place] = { ...verdicts[index], id, experiment: { name, arm: arm.name } };
    }
  }
  return merged;
}

function batchOf(id: string, results: ServedVerdict[]): z.infer<typeof batchAnswer> {
  const [{ model, version, served_by, experiment }] = results;
  return {
    ...{ id, model, version, served_by },
    ...(results.every((result) => result.experiment?.arm === experiment?.arm) && { experiment }),
    warnings: [...new Set(results.flatMap(({ warnings }) => warnings))],
    tokens: results.reduce((sum, { tokens }) => sum + tokens, 0),
    results,
  };
}

/** Parts are routed alike, but an origin can fail or change its release between two of them. */
function requireOneRelease({ deployment }: Call, parts: readonly Part[]): void {
  const releaseOf = ({ verdicts, outcome }: Part): string | undefined =>
    verdicts?.[0].served_by === 'origin' ? (outcome().headers.get(RELEASE_HEADER) ?? undefined) : deployment.release;
  if (new Set(parts.map(releaseOf).filter(Boolean)).size <= 1) return;
  throw new Problem('origin_unavailable', 'The origin changed while it answered. Try again.');
}

/** The caller pays nothing for a shadow: not in time, in its rate limits or in its log entry. */
async function runShadow(records: Records, trial: Trial, served: ServedVerdict[]): Promise<void> {
  const { call, request, id, experiment } = trial;
  const arm = experiment.arms[1];
  await pause(SHADOW_DELAY_MS);
  const fits = (await sizeOn(call, arm))?.fits;
  const seats = trial.seats.slice(0, fits).map((seat): Seat => ({ ...seat, arm }));
  const exposure: Exposure = { request: id, createdAt: Date.now(), seats };
  await recordExposure(records.database, exposure);
  const unseen = { access: { ...call.access, limiters: {} }, notes: {}, signal: new AbortController().signal };
  const part = partOf(request, [...seats.keys()]);
  const result = await attempt({ ...call, ...unseen, isSpare: true }, part, arm.model);
  if (result.verdicts) await recordShadowVerdicts(records, { request: id, caller: call.caller }, result.verdicts);
  await recordExposure(records.database, exposure, { ...result, served });
}

/** Answers a request whose pairs have seats. */
export async function runTrial(
  call: Call,
  request: CheckRequest,
  pairs: readonly Pair[],
  enrolment: Enrolment,
): Promise<Response> {
  const { experiment, seats } = enrolment;
  const isSampled = call.records !== undefined && Math.random() < experiment.sample;
  const trial: Trial = { ...enrolment, call, request, id: crypto.randomUUID(), isSampled };
  // Each arm runs even when another has failed, or the failing arm would decide how much traffic the others get.
  const parts: Part[] = [];
  for (const arm of new Set(seats.map(({ arm }) => arm))) parts.push(await runPart(trial, arm));
  const failed = parts.find(({ verdicts }) => !verdicts);
  if (failed) return failed.outcome();
  requireOneRelease(call, parts);

  const verdicts = verdictsOf(trial, parts);
  inBackground(call, async (records) => {
    const answered = verdicts.map((verdict, place) => ({ pair: pairs[place], verdict, seat: seats[place] }));
    await recordVerdicts(records, { request: trial.id, caller: call.caller }, answered);
    if (experiment.mode === 'shadow' && isSampled) await runShadow(records, trial, verdicts);
  });
  const { headers } = parts[parts.length - 1].outcome();
  return Response.json('pairs' in request ? batchOf(call.requestId, verdicts) : verdicts[0], { headers });
}
