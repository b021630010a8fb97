import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { nativeEnvironment } from '../../training/native.ts';

/**
 * TensorFlow's library must be preloaded, so a script that trains starts itself again with the variables for that, and
 * leaves when that process does. Call this before importing anything that loads TensorFlow.js.
 */
export async function enterNativeProcess(): Promise<void> {
  if (process.env.KNOWING_NATIVE !== undefined) return;
  const environment = nativeEnvironment();
  if (!environment) {
    console.error(
      'Using the portable back end, which is hundreds of times slower. `npm run setup:native` sets up the native one.',
    );
    return;
  }
  const child = spawn(process.execPath, process.argv.slice(1), {
    stdio: 'inherit',
    env: { ...process.env, ...environment },
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  const [status] = await once(child, 'exit');
  process.exit(status ?? 1);
}
