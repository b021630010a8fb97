// Seeded experiments whose report is read after every label, and which stop at its first winner.

import { compareAccuracy } from '../../../edge/api/experiments/accuracy.ts';
import { type Experiment, sharesOf } from '../../../edge/api/experiments/declaration.ts';
import type { Labelled } from '../../../edge/api/experiments/tallies.ts';
import { type Random, seededRandom } from '../../../edge/core/random.ts';

export interface Scenario {
  mode: Experiment['mode'];
  /** Each arm's true accuracy. */
  accuracies: number[];
  weights?: number[];
  /**
   * Whether users come back. They then differ by up to 15 points either way in how often a model is right for them,
   * and one of them sends a fifth of all labels, and calls every verdict wrong.
   */
  returning?: boolean;
}

export interface Outcome {
  /** The index of the arm that won, if one did. */
  winner?: number;
  labels: number;
}

interface User {
  arm: number;
  /** Added to every arm's accuracy. */
  ease: number;
  labels: number;
  right: number;
  shadowRight: number;
}

const BUSY_SHARE = 0.2;
const RETURN_SHARE = 0.6;
const EASE = 0.15;
/** How often a shadow finds a pair exactly as hard as the first arm does. */
const SHARED_DIFFICULTY = 0.6;

function experimentOf({ mode, accuracies, weights }: Scenario): Experiment {
  const arms = accuracies.map((_, arm) => ({ name: String(arm), model: String(arm), weight: weights?.[arm] ?? 1 }));
  return { name: 'simulated', mode, arms, salt: '', sample: 1, anonymous: true };
}

/** Adds a user to its arm's sums as the database would, or with a sign of -1 takes it out. */
function count(row: Labelled, { labels, right, shadowRight }: User, sign: 1 | -1): void {
  if (labels === 0) return;
  const [accuracy, shadow] = [right / labels, shadowRight / labels];
  row.units += sign;
  row.labels += sign * labels;
  row.sum += sign * accuracy;
  row.squares += sign * accuracy ** 2;
  row.shadow_sum += sign * shadow;
  row.shadow_squares += sign * shadow ** 2;
  row.gap_squares += sign * (shadow - accuracy) ** 2;
}

/** Gives the sender of each next label. Users come back in proportion to their earlier visits, so a few are busy. */
function senders(experiment: Experiment, returning: boolean, random: Random): () => User {
  const bounds = sharesOf(experiment).map((_, arm, shares) => shares.slice(0, arm + 1).reduce((a, b) => a + b));
  function newUser(ease: number): User {
    const draw = random();
    return { arm: bounds.findIndex((bound) => draw < bound), ease, labels: 0, right: 0, shadowRight: 0 };
  }
  if (!returning) return () => newUser(0);
  const busy = newUser(-1);
  const visits: User[] = [];
  return () => {
    if (random() < BUSY_SHARE) return busy;
    const earlier = random() < RETURN_SHARE ? visits[Math.floor(random() * visits.length)] : undefined;
    visits.push(earlier ?? newUser(EASE * (2 * random() - 1)));
    return visits[visits.length - 1];
  };
}

export function simulate(scenario: Scenario, mostLabels: number, seed: number): Outcome {
  const { accuracies, returning = false } = scenario;
  const random = seededRandom(seed);
  const experiment = experimentOf(scenario);
  const nextSender = senders(experiment, returning, random);
  const nothing = {
    step: 1,
    units: 0,
    labels: 0,
    sum: 0,
    squares: 0,
    shadow_sum: 0,
    shadow_squares: 0,
    gap_squares: 0,
  };
  const rows = experiment.arms.map(({ name }): Labelled => ({ arm: name, ...nothing }));
  for (let labels = 1; labels <= mostLabels; labels++) {
    const user = nextSender();
    const difficulty = random();
    count(rows[user.arm], user, -1);
    user.labels++;
    user.right += Number(difficulty < accuracies[user.arm] + user.ease);
    user.shadowRight += Number((random() < SHARED_DIFFICULTY ? difficulty : random()) < accuracies[1] + user.ease);
    count(rows[user.arm], user, 1);
    const { winner } = compareAccuracy(experiment, rows);
    if (winner !== null) return { winner: Number(winner), labels };
  }
  return { labels: mostLabels };
}

export const EQUAL: Record<string, Scenario> = {
  'split, both 80%': { mode: 'split', accuracies: [0.8, 0.8] },
  'split 90:10, both 95%': { mode: 'split', accuracies: [0.95, 0.95], weights: [90, 10] },
  'split, three arms, all 80%': { mode: 'split', accuracies: [0.8, 0.8, 0.8] },
  'split, both 80%, returning users': { mode: 'split', accuracies: [0.8, 0.8], returning: true },
  'shadow, both 80%': { mode: 'shadow', accuracies: [0.8, 0.8] },
  'shadow, both 80%, returning users': { mode: 'shadow', accuracies: [0.8, 0.8], returning: true },
};

/** The second arm is five points better. */
export const UNEQUAL: Record<string, Scenario> = {
  'split, 80% and 85%': { mode: 'split', accuracies: [0.8, 0.85] },
  'split, 80% and 85%, returning users': { mode: 'split', accuracies: [0.8, 0.85], returning: true },
  'shadow, 80% and 85%': { mode: 'shadow', accuracies: [0.8, 0.85] },
};

/** A row for each scenario. */
export function measureWinners({ runs, labels }: { runs: number; labels: number }): object {
  const rows = Object.entries({ ...EQUAL, ...UNEQUAL }).map(([name, scenario]) => {
    const outcomes = Array.from({ length: runs }, (_, seed) => simulate(scenario, labels, seed));
    const lengths = outcomes.map((outcome) => outcome.labels).sort((a, b) => a - b);
    const figures = {
      'any winner': outcomes.filter(({ winner }) => winner !== undefined).length / runs,
      'second arm': outcomes.filter(({ winner }) => winner === 1).length / runs,
      'labels, median': lengths[Math.floor(runs * 0.5)],
      'labels, 9 in 10': lengths[Math.floor(runs * 0.9)],
    };
    return [name, figures];
  });
  return Object.fromEntries(rows);
}
