import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

test('the scheduled workflow passes actionlint', ({ skip }) => {
  const flags = ['-config-file', '.github/actionlint.yaml', '.github/workflows/release.yml'];
  const { error, status, stdout, stderr } = spawnSync('actionlint', flags, { encoding: 'utf8' });
  skip(error?.code === 'ENOENT', 'needs actionlint on the PATH; conda-forge has it');
  expect(status, stdout + stderr).toBe(0);
});
