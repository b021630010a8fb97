import { mean } from 'es-toolkit/math';

export const percentile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];

export const median = (values: readonly number[]): number => percentile(values, 0.5);

export type Contenders = Record<string, (round: number) => unknown>;

/** Of all of this process's threads. */
export function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Each contender's milliseconds in each round after the warm-up. They take turns, so a busy moment slows them all. */
export async function timeInTurns(
  contenders: Contenders,
  rounds: number,
  warmUp = 0,
  now = () => performance.now(),
): Promise<number[][]> {
  const times = Object.keys(contenders).map((): number[] => []);
  for (let round = 0; round < warmUp + rounds; round++) {
    for (const [at, run] of Object.values(contenders).entries()) {
      const started = now();
      await run(round);
      if (round >= warmUp) times[at].push(now() - started);
    }
  }
  return times;
}

/** A row for each contender. `ratio` is its total CPU time over the first one's. */
export async function compareTimes(contenders: Contenders, rounds: number, warmUp: number): Promise<object[]> {
  const times = await timeInTurns(contenders, rounds, warmUp, cpuMs);
  return Object.keys(contenders).map((name, at) => ({
    name,
    meanMs: mean(times[at]),
    medianMs: median(times[at]),
    ratio: mean(times[at]) / mean(times[0]),
  }));
}
