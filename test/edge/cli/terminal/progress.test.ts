import { afterEach, expect, test, vi } from 'vitest';
import { withProgress } from '../../../../edge/cli/terminal/progress.ts';
import { startProgress } from '../../../../edge/node/progress.ts';

const { isTTY } = process.stderr;
afterEach(() => {
  process.stderr.isTTY = isTTY;
  vi.restoreAllMocks();
});

/** A job that reports at each of these seconds, and would end at 200. */
function job(seconds: number[], sizeIsKnown = true) {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  return withProgress('row', async (advance) => {
    for (const second of seconds) {
      clock.mockReturnValue(1000 * second);
      advance(10 * second, sizeIsKnown ? second / 200 : undefined);
    }
  });
}

test('a log gets a line now and then, with the time left where the size is known', async () => {
  process.stderr.isTTY = false;
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  await job([1, 50, 51]);
  await job([100], false);
  expect(log.mock.calls.flat()).toEqual(['25%, 500 rows, 10 a second, 2m30s left', '1,000 rows, 10 a second']);
});

test('a terminal gets a bar, unless the job is short', async () => {
  process.stderr.isTTY = true;
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  await job([0.5]);
  expect(write).not.toHaveBeenCalled();
  await job([100]);
  expect(write.mock.calls.map(([text]) => text).join('')).toMatch(/■ +50%, 1,000 rows/);
});

test('a stage with a title shows at once, and one that resumed is timed from where it did', () => {
  process.stderr.isTTY = false;
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  const { update } = startProgress('Training', 100, 50);
  clock.mockReturnValue(10_000);
  update(60, 'loss 0.5');
  expect(log.mock.calls.flat()).toEqual(['Training, 60%, 60/100, loss 0.5, 40s left']);
});
