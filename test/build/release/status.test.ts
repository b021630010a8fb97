import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { startReport } from '../../../build/release/report.ts';
import { overdueSchedule } from '../../../build/release/status.ts';
import { scratchFolder } from '../../scratch.ts';

const scratch = scratchFolder();

/** Runs are given oldest first, by their age in days. */
async function releasesWith(name, runs) {
  const releases = join(scratch, name);
  for (const { days, dryRun = false } of runs) {
    vi.setSystemTime(Date.now() - days * 86_400_000);
    await startReport(releases, { profile: 'cpu', dryRun }).finally(() => vi.useRealTimers());
  }
  return releases;
}

test.each([
  ['no run yet', [], 7, undefined],
  ['a run that is a little late', [{ days: 7.5 }], 7, undefined],
  ['a recent run after an old one', [{ days: 70 }, { days: 2 }], 7, undefined],
  ['a monthly schedule', [{ days: 20 }], 31, undefined],
  ['no schedule', [{ days: 70 }], 0, undefined],
  ['a missed run', [{ days: 9 }], 7, '9 days ago'],
  ['only a dry run since', [{ days: 70 }, { days: 1, dryRun: true }], 7, '70 days ago'],
])('%s', async (name, runs, scheduleDays, age) => {
  const warning = await overdueSchedule({ releases: await releasesWith(name, runs), scheduleDays });
  expect(warning).toEqual(age && expect.stringContaining(age));
});

test('--status says that the weekly schedule is overdue and why it may be, past a report that is damaged', async () => {
  const releases = await releasesWith('stopped', [{ days: 70 }]);
  mkdirSync(join(releases, 'reports', '9999'));
  writeFileSync(join(releases, 'reports', '9999', 'report.json'), '{');
  const run = spawnSync(process.execPath, ['build/release.ts', '--status', '--releases', releases], {
    encoding: 'utf8',
  });
  expect(run).toMatchObject({ status: 0, stdout: expect.stringMatching(/overdue.* 70 days ago.*\n.*after 60 days/) });
});
