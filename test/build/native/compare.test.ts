import { expect, test } from 'vitest';
import { compareBackEnds, requireAgreement } from '../../../build/native/compare.ts';
import { nativeEnvironment } from '../../../training/native.ts';

test("without our kernels, as on a GPU, the native library's steps are the portable back end's", async ({ skip }) => {
  const environment = nativeEnvironment();
  skip(!environment, 'needs npm run setup:native');
  expect((await compareBackEnds({ ...environment, KNOWING_KERNELS: '0' })).error).toBeLessThan(0.01);
});

test.each([
  ['wrong gradients', { gradients: [1, 2.1] }, 'gradients'],
  ['gradients that are not numbers', { gradients: [null, null] }, 'gradients'],
  ['too few gradients', { gradients: [1] }, 'gradients'],
  ['a step that changes nothing', { losses: [3, 2, 2] }, 'losses'],
])('%s: the library is refused', (_, change, part) => {
  const portable = { gradients: [1, 2], losses: [3, 2, 1.8] };
  expect(requireAgreement(portable, portable)).toBe(0);
  expect(() => requireAgreement({ ...portable, ...change }, portable)).toThrow(`The native ${part} differ`);
});
