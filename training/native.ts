import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';

export const TFJS_NODE = join(import.meta.dirname, 'node_modules', '@tensorflow', 'tfjs-node-gpu');
export const KERNELS = join(import.meta.dirname, 'kernels');

/** Written by `npm run setup:native` once the binding has been seen to work. */
export const NATIVE_RECORD = join(TFJS_NODE, 'lib', 'environment.json');

/** Raise it when a set-up that was made before would no longer do. */
const NATIVE_FORMAT = 2;

/** What a binding is made from: the kernels' source, and the processor that they are compiled for. */
export function nativeFingerprint(): string {
  const hash = createHash('sha256').update(cpus()[0]?.model ?? '');
  for (const name of readdirSync(KERNELS).sort()) {
    if (/\.(cc|h)$/.test(name)) hash.update(name).update(readFileSync(join(KERNELS, name)));
  }
  return `${NATIVE_FORMAT}-${hash.digest('hex')}`;
}

/** The variables with which a process must start to use the native library, or undefined unless it is up to date. */
export function nativeEnvironment(): Record<string, string> | undefined {
  if (!existsSync(NATIVE_RECORD)) return undefined;
  const { fingerprint, ...environment } = JSON.parse(readFileSync(NATIVE_RECORD, 'utf8'));
  // The library itself lies in the cache, which may have been emptied.
  const isThere = !environment.LD_PRELOAD || existsSync(environment.LD_PRELOAD);
  return isThere && fingerprint === nativeFingerprint() ? environment : undefined;
}

/** Whether the native library was set up, but for other kernels, another processor or a cache that is gone. */
export const isNativeStale = (): boolean => existsSync(NATIVE_RECORD) && !nativeEnvironment();
