// The built package on the oldest Node that it promises.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { minVersion, satisfies } from 'semver';
import { expect, test } from 'vitest';
import { scratchFolder } from '../scratch.ts';

const scratch = scratchFolder();
const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
const OLDEST = minVersion(packages[''].engines.node);

test('everything that is installed with the package accepts that Node', () => {
  const refusing = Object.entries(packages).filter(
    ([, { dev, engines }]) => !dev && engines?.node && !satisfies(OLDEST, engines.node),
  );
  expect(refusing.map(([path, { engines }]) => `${path} needs ${engines.node}`)).toEqual([]);
});

test('the library, its cache, the client, the origin and the command run on it', ({ skip }) => {
  const node = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'node'))
    .find((file) => spawnSync(file, ['-v'], { encoding: 'utf8' }).stdout?.startsWith(`v${OLDEST.major}.`));
  skip(!node, `needs Node ${OLDEST.major} on the PATH`);
  function run(...args) {
    const { status, stdout, stderr } = spawnSync(node, args, { encoding: 'utf8' });
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout);
  }
  expect(run('test/build/on-node-20.mjs', join(scratch, 'cache.db'))).toEqual(
    Array(2).fill({ check: false, first: 2, groups: 1 }),
  );
  const file = join(scratch, 'rows.csv');
  writeFileSync(file, 'id,text\n1,Where is my café?\n2,Where is my café?\n3,It rains.\n', 'latin1');
  expect(run('dist/cli/main.js', 'dedupe', file, '--json').groups).toHaveLength(1);
});
