// A request in an experiment: record the exposure, ask the arm, answer, and only then ask the shadow.
import type { Pair } from '../../core/types.ts';
import type { Call, Served } from '../jobs/dispatch.ts';
import type { ServedVerdict } from '../jobs/job.ts';
import { Problem } from '../problem.ts';
import { inBackground, pause } from '../records/background.ts';
import type { Records } from '../records/database.ts';
import { type Exposure, recordExposure } from '../records/exposures.ts';
import { recordShadowVerdicts, recordVerdicts } from '../records/verdicts.ts';
import type { Seat } from './assignment.ts';
import { type Attempt, attempt } from './attempt.ts';
import type { Arm } from './declaration.ts';
import { type Enrolment, sizeOn } from './enrolment.ts';

/** Inference holds the isolate's one thread, so the answer must have left before the shadow's begins. */
const SHADOW_DELAY_MS = 50;

interface Trial extends Enrolment {
  call: Call;
  pairs: readonly Pair[];
  /** Our own id for the request. */
  id: string;
  isSampled: boolean;
}

/** The pairs that fell to one arm, by their places in the request. */
interface Part extends Attempt {
  places: number[];
}

async function runPart({ call, pairs, id, seats, size, isSampled }: Trial, arm: Arm): Promise<Part> {
  const places = [...seats.keys()].filter((place) => seats[place].arm === arm);
  const exposure: Exposure = { request: id, createdAt: Date.now(), seats: places.map((place) => seats[place]) };
  if (isSampled) {
    inBackground(call, ({ database }) => recordExposure(database, exposure));
    // One turn of the event loop sends the row, so that it counts even if inference kills the isolate.
    await pause(0);
  }
  const result = await attempt(
    { ...call, size },
    places.map((place) => pairs[place]),
    arm.model,
  );
  if (isSampled) inBackground(call, ({ database }) => recordExposure(database, exposure, result));
  return { ...result, places };
}

/** The parts' verdicts in the order of the pairs, with the ids that they would have outside an experiment. */
function mergeParts(parts: readonly Part[], ids: readonly string[], seats: readonly Seat[]): ServedVerdict[] {
  const merged: ServedVerdict[] = [];
  for (const { places, verdicts = [] } of parts) {
    for (const [index, place] of places.entries()) {
      const { experiment: name, arm } = seats[place];
      merged[place] = { ...verdicts[index], id: ids[place], experiment: { name, arm: arm.name } };
    }
  }
  return merged;
}

/** The caller pays nothing for a shadow: not in time, in its rate limits or in its log entry. */
async function runShadow(records: Records, trial: Trial, served: ServedVerdict[]): Promise<void> {
  const { call, pairs, id, experiment } = trial;
  const arm = experiment.arms[1];
  await pause(SHADOW_DELAY_MS);
  const access = { ...call.access, limiters: {} };
  const unseen = { ...call, access, notes: {}, signal: new AbortController().signal, isSpare: true };
  const fits = (await sizeOn(unseen, arm))?.fits;
  const seats = trial.seats.slice(0, fits).map((seat): Seat => ({ ...seat, arm }));
  const exposure: Exposure = { request: id, createdAt: Date.now(), seats };
  await recordExposure(records.database, exposure);
  const result = await attempt(unseen, pairs.slice(0, fits), arm.model);
  const verdicts = (result.verdicts ?? []).map((verdict, place) => ({ ...verdict, id: served[place].id }));
  await recordShadowVerdicts(records, { request: id, caller: call.caller }, verdicts);
  await recordExposure(records.database, exposure, { ...result, served });
}

/** Answers a request whose pairs have seats. */
export async function runTrial(
  call: Call,
  pairs: readonly Pair[],
  ids: readonly string[],
  enrolment: Enrolment,
): Promise<Served<ServedVerdict[]>> {
  const { experiment, seats } = enrolment;
  const isSampled = call.records !== undefined && Math.random() < experiment.sample;
  const trial: Trial = { ...enrolment, call, pairs, id: crypto.randomUUID(), isSampled };
  // Each arm runs even when another has failed, or the failing arm would decide how much traffic the others get.
  const parts: Part[] = [];
  for (const arm of new Set(seats.map(({ arm }) => arm))) parts.push(await runPart(trial, arm));
  const failed = parts.find(({ verdicts }) => !verdicts);
  if (failed) throw failed.error;
  // Parts are routed alike, but an origin can fail or change its release between two of them.
  const [release, ...others] = new Set(parts.flatMap(({ release }) => release ?? []));
  if (others.length > 0) throw new Problem('origin_unavailable', 'The origin changed while it answered. Try again.');

  const verdicts = mergeParts(parts, ids, seats);
  inBackground(call, async (records) => {
    const answered = verdicts.map((verdict, place) => ({ pair: pairs[place], verdict, seat: seats[place] }));
    await recordVerdicts(records, { request: trial.id, caller: call.caller }, answered);
    if (experiment.mode === 'shadow' && isSampled) await runShadow(records, trial, verdicts);
  });
  return { answer: verdicts, release };
}
