// npm run setup:native: sets up TensorFlow's native library for training, on CUDA where there is a GPU.
import { mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Command } from 'commander';
import { $, which } from 'zx';
import { replaceFile } from '../edge/node/outputs.ts';
import { NATIVE_RECORD, nativeEnvironment, nativeFingerprint, TFJS_NODE } from '../training/native.ts';
import { compareBackEnds } from './native/compare.ts';
import { compileBinding } from './native/compile.ts';
import { tryLock } from './process/lock.ts';
import { runScript } from './process/script.ts';

const SETTINGS = {
  KNOWING_NATIVE: '1',
  TF_ENABLE_ONEDNN_OPTS: '1',
  TF_CPP_MIN_LOG_LEVEL: '2',
  // Otherwise glibc maps and unmaps every large tensor, and a step spends its time in page faults.
  MALLOC_MMAP_THRESHOLD_: String(2 ** 30),
  MALLOC_TRIM_THRESHOLD_: String(2 ** 31),
  GLIBC_TUNABLES: 'glibc.malloc.hugetlb=1',
};

/** Long enough for another set-up to download CUDA. */
const PATIENCE_MS = 1_800_000;

const has = async (program: string): Promise<boolean> => (await which(program, { nothrow: true })) !== null;

/** Gives the variables that the binding needs. */
async function makeBinding(): Promise<Record<string, string>> {
  if (process.platform === 'linux' && (await has('micromamba')) && (await has('g++'))) {
    const hasGpu = (await has('nvidia-smi')) && (await $`nvidia-smi -L`.nothrow()).ok;
    return compileBinding(join(TFJS_NODE, 'lib/napi-v8/tfjs_binding.node'), hasGpu ? 'cuda' : 'cpu');
  }
  // The package's own installer downloads TensorFlow 2.9, which needs CUDA 11.2 and cuDNN 8.1 to use a GPU.
  await $({ stdio: 'inherit', cwd: TFJS_NODE })`npm run install`.catch((cause) => {
    throw new Error('Its installer failed. On Linux, install micromamba and g++ and run this again.', { cause });
  });
  return {};
}

async function setUp(): Promise<void> {
  try {
    // Marked as stale and not removed, so that a set-up which is interrupted is not taken for a choice to do without.
    await replaceFile(NATIVE_RECORD, '{}');
    const environment = { ...(await makeBinding()), ...SETTINGS };
    const { usesGpu } = await compareBackEnds(environment);
    await replaceFile(NATIVE_RECORD, JSON.stringify({ ...environment, fingerprint: nativeFingerprint() }));
    console.error(`TensorFlow's native library is ready, and trains on the ${usesGpu ? 'GPU' : 'CPU'}.`);
  } catch (cause) {
    await rm(NATIVE_RECORD, { force: true });
    throw new Error(`TensorFlow's native library could not be set up. ${(cause as Error).message}`, { cause });
  }
}

/** Several commands may find it stale at once, and must not compile into the same files. */
async function setUpAlone({ ifNeeded }: { ifNeeded?: boolean }): Promise<void> {
  await mkdir(dirname(NATIVE_RECORD), { recursive: true });
  const unlock = tryLock(`${NATIVE_RECORD}.lock`, PATIENCE_MS);
  if (!unlock) throw new Error('Another `npm run setup:native` has not ended. Wait for it, or stop it.');
  if (ifNeeded && nativeEnvironment()) console.error("TensorFlow's native library is up to date.");
  else await setUp();
  unlock();
}

await runScript(
  new Command('npm run setup:native --').option('--if-needed', 'do nothing if it is up to date').action(setUpAlone),
);
