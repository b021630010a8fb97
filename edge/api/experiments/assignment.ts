import { cleanText } from '../../core/text/clean.ts';
import type { Pair } from '../../core/types.ts';
import { fingerprint, fractionOf } from '../records/database.ts';
import { type Arm, type Experiment, sharesOf } from './declaration.ts';

/** A pair's place in an experiment. */
export interface Seat {
  experiment: string;
  design: string;
  arm: Arm;
  /** A salted hash of what was assigned. */
  unit: string;
}

/** Who asks, as far as is known. */
export interface Asker {
  user?: string;
  /** The hash of the caller's key. */
  key?: string;
}

/** A hash of all that decides who meets which model. When it changes, the report counts from nothing. */
export function designOf(experiment: Experiment): Promise<string> {
  const { name, mode, salt, arms, anonymous } = experiment;
  const models = arms.map(({ name, model }) => [name, model]);
  return fingerprint(name, mode, salt, anonymous, models, sharesOf(experiment));
}

/** Neither a swap nor what clean-up removes may change a score, so neither changes a pair's arm. */
function subjectOf({ user, key }: Asker, { text_a, text_b }: Pair): string[] {
  if (user !== undefined) return ['user', user];
  if (key !== undefined) return ['key', key];
  return ['pair', ...[cleanText(text_a), cleanText(text_b)].sort()];
}

/** In shadow mode the first arm's share is 1, so it answers everyone. */
function armOf(experiment: Experiment, unit: string): Arm {
  let rest = fractionOf(unit);
  const index = sharesOf(experiment).findIndex((share) => {
    rest -= share;
    return rest < 0;
  });
  // Where the shares round to less than 1, the index is -1: the last arm.
  return experiment.arms.at(index) as Arm;
}

/** The same in every isolate and every release: a change here would move the units of a running experiment. */
export async function assign(experiment: Experiment, asker: Asker, pairs: readonly Pair[]): Promise<Seat[]> {
  const design = await designOf(experiment);
  async function seatOf(pair: Pair): Promise<Seat> {
    const unit = await fingerprint(experiment.name, experiment.salt, ...subjectOf(asker, pair));
    return { experiment: experiment.name, design, arm: armOf(experiment, unit), unit };
  }
  return Promise.all(pairs.map(seatOf));
}
