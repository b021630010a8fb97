// Who joins an experiment is decided before the arm is, and never by it, so that the arms get the same kind of traffic.
import type { Pair } from '../../core/types.ts';
import type { Deployment, Routing } from '../deployment.ts';
import { type Call, measure, originFor } from '../jobs/dispatch.ts';
import { withModel } from '../jobs/job.ts';
import type { Size } from '../jobs/size.ts';
import { assign, type Seat } from './assignment.ts';
import type { Arm, Experiment } from './declaration.ts';

export interface Enrolment {
  experiment: Experiment;
  /** One for each pair. */
  seats: Seat[];
  /** Of the whole request on the dearest arm, when its pairs fall to several. */
  size?: Size;
}

/** An arm's model that this deployment lacks, as it may after a rollback. That suspends the experiment. */
export async function missingModel(
  { engine }: Deployment,
  { origin, originModels }: Routing,
  { arms }: Experiment,
): Promise<string | undefined> {
  const here = (await engine.models()).map(({ id }) => id);
  return arms.find(({ model }) => (originModels.includes(model) ? !origin : !here.includes(model)))?.model;
}

/**
 * The request's size on one arm. It has none on an arm that runs only on the origin, nor on one whose tokenizer does
 * not load: that is the arm's own error, and must not fail the other arms' callers.
 */
export async function sizeOn(call: Call, { model }: Arm): Promise<Size | undefined> {
  const { job, routing } = call;
  // One pair always fits, so it need not wait for another arm's tokenizer.
  if (job.items.length === 1 || routing.originModels.includes(model)) return undefined;
  return measure(call, withModel(job, model)).catch(() => undefined);
}

/** On the arms that may answer. A shadow is measured when the answer has gone. */
async function sizesOf(call: Call, { mode, arms }: Experiment): Promise<Size[]> {
  const sizes: (Size | undefined)[] = [];
  for (const arm of mode === 'shadow' ? arms.slice(0, 1) : arms) sizes.push(await sizeOn(call, arm));
  return sizes.filter((size) => size !== undefined);
}

function isOpenTo({ job, caller }: Call, experiment: Experiment): boolean {
  const { model, version, threshold } = job.options;
  const hasChosen = [model, version, threshold].some((option) => option !== undefined);
  return !hasChosen && job.items.length > 0 && (experiment.anonymous || caller.key !== undefined);
}

/** An experiment between English models must not take another language from the model that reads it, nor the reverse. */
async function isInLanguage({ deployment, models: needed }: Call, { arms }: Experiment): Promise<boolean> {
  const models = await deployment.engine.models();
  const { language } = models.find(({ id }) => arms.some(({ model }) => model === id)) ?? models[0];
  return models.every((model) => !needed.includes(model.id) || model.language === language);
}

/** Seats a request's pairs in the running experiment, unless the request stays out of it. */
export async function enrol(call: Call, pairs: readonly Pair[], user?: string): Promise<Enrolment | undefined> {
  const { deployment, routing, caller, notes } = call;
  const experiment = call.experiments?.running;
  if (!experiment || !isOpenTo(call, experiment) || !(await isInLanguage(call, experiment))) return undefined;
  const missing = await missingModel(deployment, routing, experiment);
  if (missing !== undefined) {
    Object.assign(notes, { level: 'warn', error: `${experiment.name} is suspended: ${missing} is not served here.` });
    return undefined;
  }
  const sizes = await sizesOf(call, experiment);
  const needsOrigin =
    experiment.arms.some(({ model }) => routing.originModels.includes(model)) ||
    sizes.some(({ tokens, limit }) => tokens > limit);
  if (needsOrigin && !originFor(call)) return undefined;

  const seats = await assign(experiment, { user, key: caller.key?.sha256 }, pairs);
  const isDivided = seats.some(({ arm }) => arm !== seats[0].arm);
  return { experiment, seats, size: isDivided ? sizes.sort((a, b) => b.cost - a.cost)[0] : undefined };
}
