// Who joins an experiment is decided before the arm is, and never by it, so that the arms get the same kind of traffic.
import { languageOf } from '../../core/routing.ts';
import type { Pair } from '../../core/types.ts';
import type { Deployment, Routing } from '../deployment.ts';
import { type Call, originFor } from '../dispatch.ts';
import { withModel } from '../jobs.ts';
import { type Size, sizeOf } from '../size.ts';
import { assign, type Seat } from './assignment.ts';
import type { Experiment } from './declaration.ts';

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

/** The size of the request on each arm that runs here. */
async function sizesOf({ deployment, job, routing }: Call, { arms }: Experiment): Promise<Size[]> {
  const sizes: Size[] = [];
  for (const { model } of arms.filter(({ model }) => !routing.originModels.includes(model))) {
    sizes.push(await sizeOf(deployment.engine, withModel(job, model), routing.maxTokens));
  }
  return sizes;
}

function isOpenTo({ job, caller }: Call, experiment: Experiment): boolean {
  const { model, version, threshold } = job.options;
  const hasChosen = [model, version, threshold].some((option) => option !== undefined);
  return !hasChosen && job.items.length > 0 && (experiment.anonymous || caller.key !== undefined);
}

/** An experiment between English models must not take Chinese from the model that reads it, nor the reverse. */
async function isInLanguage({ deployment, job }: Call, { arms }: Experiment): Promise<boolean> {
  const models = await deployment.engine.models();
  const { language } = models.find(({ id }) => arms.some(({ model }) => model === id)) ?? models[0];
  return job.items.every((texts) => languageOf(texts) === language);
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
  // One pair always fits, so it need not wait for the other arms' tokenizers.
  const sizes = pairs.length > 1 ? await sizesOf(call, experiment) : [];
  const needsOrigin =
    experiment.arms.some(({ model }) => routing.originModels.includes(model)) ||
    sizes.some(({ tokens, limit }) => tokens > limit);
  if (needsOrigin && !originFor(call)) return undefined;

  const seats = await assign(experiment, { user, key: caller.key?.sha256 }, pairs);
  const isDivided = seats.some(({ arm }) => arm !== seats[0].arm);
  return { experiment, seats, size: isDivided ? sizes.sort((a, b) => b.cost - a.cost)[0] : undefined };
}
