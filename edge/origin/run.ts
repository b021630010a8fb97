import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Device } from './device.ts';
import { POINTER_FILE } from './releases.ts';
import { type OriginOptions, startOrigin } from './server.ts';
import { stopRequested } from './stop.ts';

export interface RunOptions extends Omit<OriginOptions, 'log' | 'notify'> {
  /** How long requests in flight may take after a signal to stop. */
  drainSeconds: number;
}

const DEVICE_NAMES: Record<Device['name'], string> = {
  cuda: 'CUDA, with the float graphs',
  cpu: 'the CPU, with the int8 graphs',
  wasm: 'the CPU through WASM, with the int8 graphs (install onnxruntime-node for speed)',
};

/** Runs the origin as this process's one job: a JSON line a request on standard output, and notices on standard error. */
export async function runOrigin(options: RunOptions): Promise<void> {
  const stopped = stopRequested(['SIGTERM', 'SIGINT']);
  const log: OriginOptions['log'] = (entry) => console.log(JSON.stringify({ time: new Date(), ...entry }));
  const { url, device, engine, drain } = await startOrigin({ ...options, log, notify: console.error });
  if (options.releases !== undefined && !existsSync(join(options.releases, POINTER_FILE))) {
    console.error(`Nothing is published in ${options.releases} yet. Until then, the artifacts are served.`);
  }
  if (device.whyNotCuda) console.error(`CUDA is not available: ${device.whyNotCuda}`);
  await engine.session().catch((error) => console.error(`${error.message} Until then, requests get a 503.`));
  console.error(`Knowing's origin is at ${url}, on ${DEVICE_NAMES[device.name]}.`);

  await stopped;
  console.error('Finishing the requests in flight.');
  const limit = setTimeout(() => {
    console.error(`Requests were still in flight after ${options.drainSeconds} s. Stopping without them.`);
    process.exit(1);
  }, options.drainSeconds * 1000);
  await drain();
  clearTimeout(limit);
}
