import { expect, onTestFinished, test, vi } from 'vitest';
import { yieldTurn } from '../../../edge/node/turns.ts';

test('however many jobs run, the event loop waits for one slice and one step, and no job waits for another to end', async () => {
  const STEP_MS = 4;
  let now = 1e9;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());

  const turns = [now];
  let isRunning = true;
  const noteTurn = () => turns.push(now) && isRunning && setImmediate(noteTurn);
  setImmediate(noteTurn);
  const steps = [];
  async function job(_, id) {
    for (let step = 0; step < 20; step++) {
      await yieldTurn();
      now += STEP_MS;
      steps.push(id);
    }
  }
  await Promise.all(Array.from({ length: 30 }, job));
  isRunning = false;

  const waits = [...turns, now].map((at, turn) => at - (turns[turn - 1] ?? at));
  expect(Math.max(...waits)).toBeLessThanOrEqual(10 + STEP_MS);
  expect(new Set(steps.slice(0, 120)).size).toBe(30);
});
