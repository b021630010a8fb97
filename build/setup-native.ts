// npm run setup:native: sets up TensorFlow's native library for training, on CUDA where there is a GPU.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Command } from 'commander';
import { $, which } from 'zx';
import { replaceFile } from '../edge/node/outputs.ts';
import { NATIVE_RECORD, nativeEnvironment, nativeFingerprint, TFJS_NODE } from '../training/native.ts';
import { compareBackEnds } from './native/compare.ts';
import { compileBinding } from './native/compile.ts';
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

async function setUp({ ifNeeded }: { ifNeeded?: boolean }): Promise<void> {
  if (ifNeeded && nativeEnvironment()) return console.error("TensorFlow's native library is up to date.");
  try {
    await rm(NATIVE_RECORD, { force: true });
    const environment = { ...(await makeBinding()), ...SETTINGS };
    const { usesGpu } = await compareBackEnds(environment);
    await replaceFile(NATIVE_RECORD, JSON.stringify({ ...environment, fingerprint: nativeFingerprint() }));
    console.error(`TensorFlow's native library is ready, and trains on the ${usesGpu ? 'GPU' : 'CPU'}.`);
  } catch (cause) {
    throw new Error(`TensorFlow's native library could not be set up. ${(cause as Error).message}`, { cause });
  }
}

await runScript(
  new Command('npm run setup:native --').option('--if-needed', 'do nothing if it is up to date').action(setUp),
);
