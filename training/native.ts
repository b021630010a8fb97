import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const TFJS_NODE = join(import.meta.dirname, 'node_modules', '@tensorflow', 'tfjs-node-gpu');
export const BINDING = join(TFJS_NODE, 'lib', 'napi-v8', 'tfjs_binding.node');

/** Written by `npm run setup:native` once the binding has been seen to work. */
export const NATIVE_RECORD = join(TFJS_NODE, 'lib', 'environment.json');

/** The variables with which a process must start to use the native library, or undefined when it is not set up. */
export function nativeEnvironment(): Record<string, string> | undefined {
  return existsSync(NATIVE_RECORD) ? JSON.parse(readFileSync(NATIVE_RECORD, 'utf8')) : undefined;
}
