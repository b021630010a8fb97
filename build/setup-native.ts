// Sets up TensorFlow's native library for training: CUDA where there is a GPU, else the CPU.
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { $, which } from 'zx';
import { cacheFolder } from '../training/hub.ts';
import { BINDING, NATIVE_RECORD, TFJS_NODE } from '../training/native.ts';

const LIBTENSORFLOW = '2.19.1';
const ONEDNN = '3.13';
const training = join(import.meta.dirname, '..', 'training');
const loud = $({ stdio: 'inherit' });
const has = async (program: string): Promise<boolean> => (await which(program, { nothrow: true })) !== null;

async function install(prefix: string, library: string, specification: string): Promise<void> {
  if (existsSync(join(prefix, 'lib', library))) return;
  const action = existsSync(join(prefix, 'conda-meta')) ? 'install' : 'create';
  await loud`micromamba ${action} -q -y -p ${prefix} -c conda-forge ${specification}`;
}

/** Compiles training/kernels for this CPU, and returns what the linker needs. */
async function compileKernels(prefix: string): Promise<string[]> {
  await install(prefix, 'libdnnl.so', `onednn=${ONEDNN}.*=omp*`);
  const folder = join(training, 'kernels');
  const tuning = ['-O3', '-march=native', '-ffast-math', '-fopenmp'];
  if (process.arch === 'x64') tuning.push('-mprefer-vector-width=512');
  const objects: string[] = [];
  for (const name of (await readdir(folder)).filter((name) => name.endsWith('.cc'))) {
    const object = join(dirname(BINDING), `${name}.o`);
    await loud`g++ ${tuning} -std=c++17 -fPIC -I${join(prefix, 'include')} -c ${join(folder, name)} -o ${object}`;
    objects.push(object);
  }
  return [...objects, '-ldnnl', '-fopenmp', '-lm'];
}

/** Compiles the package's binding against conda-forge's library, and returns the variables that it needs. */
async function fromCondaForge(): Promise<Record<string, string>> {
  const device = (await has('nvidia-smi')) && (await $`nvidia-smi -L`.nothrow()).ok ? 'cuda' : 'cpu';
  const prefix = join(cacheFolder(), `libtensorflow-${LIBTENSORFLOW}-${device}`);
  const lib = join(prefix, 'lib');
  await mkdir(dirname(BINDING), { recursive: true });
  await install(prefix, 'libtensorflow.so', `libtensorflow=${LIBTENSORFLOW}=${device}*`);
  const kernels = device === 'cpu' ? await compileKernels(prefix) : [];
  const includes = [join(training, 'node_modules', 'node-api-headers', 'include'), join(prefix, 'include'), TFJS_NODE];
  const sources = ['tfjs_backend.cc', 'tfjs_binding.cc'].map((name) => join(TFJS_NODE, 'binding', name));
  await loud`g++ -O2 -w -std=c++17 -shared -fPIC -DNAPI_VERSION=8 -DNODE_GYP_MODULE_NAME=tfjs_binding \
    ${includes.map((folder) => `-I${folder}`)} ${sources} ${kernels} \
    -L${lib} -ltensorflow -ltensorflow_framework -Wl,-rpath,${lib} -o ${BINDING}`;
  // The library wants a newer C++ runtime than most systems have, and Node would load the system's first.
  return { LD_PRELOAD: join(lib, 'libstdc++.so.6'), KNOWING_KERNELS: device === 'cpu' ? '1' : '0' };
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
    GLIBC_TUNABLES: 'glibc.malloc.hugetlb=1',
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
