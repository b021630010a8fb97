// Sets up TensorFlow's native library for training: CUDA where there is a GPU, else the CPU.
import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { $, which } from 'zx';
import { cacheFolder } from '../training/hub.ts';
import { BINDING, NATIVE_RECORD, TFJS_NODE } from '../training/native.ts';

const LIBTENSORFLOW = '2.19.1';
const training = join(import.meta.dirname, '..', 'training');
const loud = $({ stdio: 'inherit' });
const has = async (program: string): Promise<boolean> => (await which(program, { nothrow: true })) !== null;

/** Compiles the package's binding against conda-forge's library, and returns the variables that it needs. */
async function fromCondaForge(): Promise<Record<string, string>> {
  const device = (await has('nvidia-smi')) && (await $`nvidia-smi -L`.nothrow()).ok ? 'cuda' : 'cpu';
  const prefix = join(cacheFolder(), `libtensorflow-${LIBTENSORFLOW}-${device}`);
  const lib = join(prefix, 'lib');
  if (!existsSync(join(lib, 'libtensorflow.so'))) {
    await loud`micromamba create -q -y -p ${prefix} -c conda-forge ${`libtensorflow=${LIBTENSORFLOW}=${device}*`}`;
  }
  const includes = [join(training, 'node_modules', 'node-api-headers', 'include'), join(prefix, 'include'), TFJS_NODE];
  const sources = ['tfjs_backend.cc', 'tfjs_binding.cc'].map((name) => join(TFJS_NODE, 'binding', name));
  await mkdir(dirname(BINDING), { recursive: true });
  await loud`g++ -O2 -w -std=c++17 -shared -fPIC -DNAPI_VERSION=8 -DNODE_GYP_MODULE_NAME=tfjs_binding \
    ${includes.map((folder) => `-I${folder}`)} ${sources} \
    -L${lib} -ltensorflow -ltensorflow_framework -Wl,-rpath,${lib} -o ${BINDING}`;
  // The library wants a newer C++ runtime than most systems have, and Node would load the system's first.
  return { LD_PRELOAD: join(lib, 'libstdc++.so.6') };
}

/** The package's own installer downloads TensorFlow 2.9, which needs CUDA 11.2 and cuDNN 8.1 to use a GPU. */
async function fromPackage(): Promise<Record<string, string>> {
  await loud({ cwd: TFJS_NODE })`npm run install`;
  return {};
}

try {
  await rm(NATIVE_RECORD, { force: true });
  const canCompile = process.platform === 'linux' && (await has('micromamba')) && (await has('g++'));
  const environment = {
    ...(canCompile ? await fromCondaForge() : await fromPackage()),
    KNOWING_NATIVE: '1',
    TF_ENABLE_ONEDNN_OPTS: '1',
    TF_CPP_MIN_LOG_LEVEL: '2',
    // Otherwise glibc maps and unmaps every large tensor, and a step spends its time in page faults.
    MALLOC_MMAP_THRESHOLD_: String(2 ** 30),
    MALLOC_TRIM_THRESHOLD_: String(2 ** 31),
  };
  const probe = "const { tf } = await import('./tf.ts'); console.log(tf.backend().isUsingGpuDevice ? 'GPU' : 'CPU');";
  const device = await $({ cwd: training, env: { ...process.env, ...environment } })`node -e ${probe}`;
  await writeFile(NATIVE_RECORD, JSON.stringify(environment));
  console.error(`TensorFlow's native library is ready, and trains on the ${device.stdout.trim()}.`);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  console.error('The native library could not be set up. On Linux, install micromamba and g++ and run this again.');
  process.exit(1);
}
