// The CPU time of the workerd process. It includes the local stand-ins for the rate limiters and the assets, which
// Cloudflare does not bill as CPU time.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { formatKeys } from '../../edge/api/access/keys.ts';
import { type Client, createClient } from '../../edge/library/client.ts';
import { makeKey } from '../keys/key-file.ts';
import { startWorkers } from '../local/workerd.ts';

export interface Meter extends AsyncDisposable {
  client: Client;
  /** The mean CPU milliseconds of a call for each item. A key may send a thousand in a minute. */
  cpuMsEach<T>(items: readonly T[], call: (item: T) => Promise<unknown>): Promise<number>;
}

/** Linux's `ps` gives whole seconds, but its `/proc` gives hundredths. Only Linux tells one thread from the others. */
export function cpuMsOf(pid: number, thread?: number): number {
  if (process.platform === 'linux') {
    const folder = thread === undefined ? `/proc/${pid}` : `/proc/${pid}/task/${thread}`;
    const fields = readFileSync(`${folder}/stat`, 'utf8').split(') ')[1].split(' ');
    return (Number(fields[11]) + Number(fields[12])) * 10;
  }
  const clock = execFileSync('ps', ['-o', 'time=', '-p', String(pid)], { encoding: 'utf8' });
  return clock.split(':').reduce((seconds, part) => seconds * 60 + Number(part), 0) * 1000;
}

/** The id of the last workerd that this process started. */
export const newestWorkerd = (): number =>
  Number(execFileSync('pgrep', ['-n', '-P', String(process.pid), 'workerd'], { encoding: 'utf8' }));

export async function startMeteredWorkers(artifacts?: string): Promise<Meter> {
  const { key, stored } = await makeKey('bench');
  const { url, stop } = await startWorkers({ artifacts, vars: { API_KEYS: formatKeys([stored]) } });
  const pid = newestWorkerd();
  return {
    client: createClient({ url, key }),
    async cpuMsEach(items, call) {
      const before = cpuMsOf(pid);
      for (const item of items) await call(item);
      return (cpuMsOf(pid) - before) / items.length;
    },
    [Symbol.asyncDispose]: stop,
  };
}
