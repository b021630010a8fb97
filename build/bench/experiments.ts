// npm run bench:experiments: how often the report names a winner in seeded simulation, and how soon.
import { Command, InvalidArgumentError } from 'commander';
import { runScript } from '../process/script.ts';
import { EQUAL, type Scenario, simulate, UNEQUAL } from './experiments/simulation.ts';

interface Options {
  runs: number;
  labels: number;
}

function wholeNumber(value: string): number {
  if (/^[1-9]\d*$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a whole number above 0.');
}

function measure(scenario: Scenario, { runs, labels }: Options): object {
  const outcomes = Array.from({ length: runs }, (_, seed) => simulate(scenario, labels, seed));
  const lengths = outcomes.map((outcome) => outcome.labels).sort((a, b) => a - b);
  return {
    'any winner': outcomes.filter(({ winner }) => winner !== undefined).length / runs,
    'second arm': outcomes.filter(({ winner }) => winner === 1).length / runs,
    'labels, median': lengths[Math.floor(runs * 0.5)],
    'labels, 9 in 10': lengths[Math.floor(runs * 0.9)],
  };
}

await runScript(
  new Command('npm run bench:experiments --')
    .option('--runs <count>', 'experiments of each kind', wholeNumber, 500)
    .option('--labels <count>', 'labels after which one is given up', wholeNumber, 10_000)
    .action((options: Options) => {
      const scenarios = Object.entries({ ...EQUAL, ...UNEQUAL });
      console.table(Object.fromEntries(scenarios.map(([name, scenario]) => [name, measure(scenario, options)])));
    }),
);
