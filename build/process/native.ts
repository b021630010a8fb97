import { fork } from 'node:child_process';
import { isNativeStale, nativeEnvironment } from '../../training/native.ts';
import { endOf, exitWithParent, fail, runBuildScript } from './script.ts';

/** The variables of the native library, which is first set up again if it is out of date. */
export async function currentNativeEnvironment(): Promise<Record<string, string> | undefined> {
  if (isNativeStale()) {
    console.error("TensorFlow's native library was set up for other kernels or another machine. Setting it up again.");
    await runBuildScript('setup-native.ts', ['--if-needed']);
  }
  return nativeEnvironment();
}

/**
 * TensorFlow's library must be preloaded, so a script that trains starts itself again with the variables for that, and
 * leaves when that process does. Call this before importing anything that loads TensorFlow.js.
 */
export async function enterNativeProcess(): Promise<void> {
  if (process.env.KNOWING_NATIVE !== undefined) return;
  exitWithParent();
  const environment = await currentNativeEnvironment().catch(fail);
  if (!environment) {
    console.error(
      'Using the portable back end, which is hundreds of times slower. `npm run setup:native` sets up the native one.',
    );
    return;
  }
  const child = fork(process.argv[1], process.argv.slice(2), { env: { ...process.env, ...environment } });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  const { status, failure } = await endOf(child);
  if (failure) await fail(failure);
  process.exit(typeof status === 'number' ? status : 1);
}
