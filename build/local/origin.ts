import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { ROOT } from '../process/root.ts';

export interface OriginProcess {
  url: string;
  child: ChildProcess;
  /** Sends a signal, and gives the exit code. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

/** Runs `knowing serve` as a user does, on a free port unless `args` name one, and waits until it is ready. */
export async function spawnOrigin(args: string[] = [], secret = ''): Promise<OriginProcess> {
  const child = spawn(process.execPath, [join(ROOT, 'edge/cli/main.ts'), 'serve', ...args], {
    stdio: ['ignore', 'ignore', 'pipe'],
    env: { ...process.env, PORT: '0', ORIGIN_SECRET: secret },
  });
  const exited = once(child, 'close');
  const url = await new Promise<string>((resolve, reject) => {
    const notices: string[] = [];
    createInterface(child.stderr).on('line', (line) => {
      notices.push(line);
      const [, found] = line.match(/origin is at (\S+),/) ?? [];
      if (found) resolve(found);
    });
    exited.then(
      () =>
        reject(
          new Error(
            `The origin did not start: ${notices.findLast((line) => line.startsWith('error')) ?? notices.join(' ')}`,
          ),
        ),
      reject,
    );
  });
  async function stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    child.kill(signal);
    return (await exited)[0];
  }
  return { url, child, stop };
}
