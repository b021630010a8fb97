import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { buildKernel } from './build/kernel.mjs';
import { isNativeStale, nativeEnvironment } from './training/native.ts';

const TRAINING = ['test/training/**/*.test.ts'];

if (isNativeStale()) {
  console.error("TensorFlow's native library is out of date, so tests will not use it. Run `npm run setup:native`.");
}

await buildKernel();

export default defineConfig({
  test: {
    // Vitest would leave one core idle, which is half of a small runner.
    maxWorkers: Math.min(availableParallelism(), 4),
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // A megabyte of data, which needs no transforming.
    server: { deps: { external: [/dist.language-table/] } },
    projects: [
      { extends: true, test: { name: 'serving', include: ['test/**/*.test.ts'], exclude: TRAINING } },
      // On TensorFlow's native library where it is set up. `KNOWING_NATIVE=0` keeps to the portable back end.
      {
        extends: true,
        test: {
          name: 'training',
          include: TRAINING,
          env: process.env.KNOWING_NATIVE === '0' ? {} : nativeEnvironment(),
        },
      },
    ],
  },
});
