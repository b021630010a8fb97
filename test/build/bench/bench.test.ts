import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { measureLanguages } from '../../../build/bench/languages.ts';
import { plotOf } from '../../../build/bench/peers/plot.ts';
import { percentile, timeInTurns } from '../../../build/bench/timing.ts';

const npmRun = async (args) => (await promisify(execFile)('npm', ['run', '-s', ...args.split(' ')])).stdout;

test('contenders take turns, and the warm-up is not counted', async () => {
  const turns = [];
  const times = await timeInTurns(
    { a: (round) => turns.push(`a${round}`), b: (round) => turns.push(`b${round}`) },
    2,
    1,
  );
  expect(turns).toEqual(['a0', 'b0', 'a1', 'b1', 'a2', 'b2']);
  expect(times.map(({ length }) => length)).toEqual([2, 2]);
  expect([0.5, 0.99].map((share) => percentile([30, 100, 9], share))).toEqual([30, 100]);
});

test('a part gives the same figures by its name and by its own script', async () => {
  const flags = '--runs 3 --labels 200';
  const scripts = [`bench -- experiments ${flags}`, `bench:experiments -- ${flags}`];
  const [named, own] = await Promise.all(scripts.map(npmRun));
  expect(named).toContain('any winner');
  expect(own).toBe(named);
});

test('the plot is an SVG file that names its points, as text', () => {
  const points = [2, 50].map((ms) => ({ name: `<${ms}>`, ms, accuracy: 1 / ms, isOurs: ms === 2 }));
  expect(plotOf(points)).toMatch(/^<svg [^>]*xmlns="http:\/\/www.w3.org\/2000\/svg".*&lt;2&gt;.*&lt;50&gt;/s);
});

test.skipIf(!process.env.KNOWING_DATA)(
  'under 0.5% of English is taken for another language (needs KNOWING_DATA)',
  async () => {
    const shares = (await measureLanguages()).flatMap((row) => [row['% of texts'], row['% of pairs']]);
    expect(shares).toHaveLength(4);
    expect(Math.max(...shares)).toBeLessThan(0.5);
  },
);
