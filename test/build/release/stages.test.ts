import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Locked, withLock } from '../../../build/release/lock.ts';
import { openStages, workFolder } from '../../../build/release/stages.ts';
import { scratchFolder } from '../../scratch.ts';

const scratch = scratchFolder();

test('work is skipped while its inputs stay, resumed after a failure, and tidied once unused', async () => {
  const [releases, entries] = [join(scratch, 'work'), []];
  const open = () => openStages(releases, async (entry) => entries.push(`${entry.status} ${entry.detail}`));
  const make = vi.fn(async (folder) => {
    if (existsSync(join(folder, 'checkpoint'))) return 'finished';
    writeFileSync(join(folder, 'checkpoint'), '');
    throw new Error('stopped');
  });
  const work = { stage: 'train', subject: 'm', inputs: 1, make };
  await expect(open().run(work)).rejects.toThrow('stopped');
  for (const _ of [1, 2]) expect((await open().run(work)).result).toBe('finished');
  expect(make).toHaveBeenCalledTimes(2);

  const later = open();
  const { folder } = await later.run({ ...work, inputs: 2, make: async () => 'other' });
  expect(entries).toEqual(['done m, resumed', 'skipped m: its inputs are unchanged', 'done m']);
  await later.tidy();
  expect(readdirSync(workFolder(releases)).map((name) => join(workFolder(releases), name))).toEqual([folder]);
});

test('the lock lets one in at a time, and is free again after a failure', async () => {
  const releases = join(scratch, 'locked');
  await expect(withLock(releases, () => withLock(releases, async () => 'both'))).rejects.toThrow(Locked);
  expect(await withLock(releases, async () => 'free')).toBe('free');
});
