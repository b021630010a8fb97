import { appendFileSync, cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { scratchFolder } from '../scratch.ts';

// A copy, which finds the kernels and the record beside itself.
const scratch = scratchFolder();
for (const name of ['native.ts', 'kernels']) cpSync(join('training', name), join(scratch, name), { recursive: true });
const { isNativeStale, KERNELS, NATIVE_RECORD, nativeEnvironment, nativeFingerprint } = await import(
  join(scratch, 'native.ts')
);
const environment = { KNOWING_NATIVE: '1', LD_PRELOAD: join(scratch, 'library.so') };

beforeEach(() => {
  mkdirSync(dirname(NATIVE_RECORD), { recursive: true });
  writeFileSync(environment.LD_PRELOAD, '');
  writeFileSync(NATIVE_RECORD, JSON.stringify({ ...environment, fingerprint: nativeFingerprint() }));
});

test('a set-up that is up to date gives its variables, and one that was never made is not stale', () => {
  expect([nativeEnvironment(), isNativeStale()]).toEqual([environment, false]);
  rmSync(NATIVE_RECORD);
  expect([nativeEnvironment(), isNativeStale()]).toEqual([undefined, false]);
});

test.each([
  ['a kernel has changed', () => appendFileSync(join(KERNELS, 'lstm.cc'), '\n')],
  ['a header has changed', () => appendFileSync(join(KERNELS, 'kernel.h'), '\n')],
  ['a kernel is added', () => writeFileSync(join(KERNELS, 'new.cc'), '')],
  ['the cache was emptied', () => rmSync(environment.LD_PRELOAD)],
  ['its record has no fingerprint', () => writeFileSync(NATIVE_RECORD, JSON.stringify(environment))],
])('the set-up is stale when %s', (_, change) => {
  change();
  expect([nativeEnvironment(), isNativeStale()]).toEqual([undefined, true]);
});
