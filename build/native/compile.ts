// Compiles the binding of TensorFlow.js against conda-forge's TensorFlow.
import { existsSync } from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { $ } from 'zx';
import { cacheFolder } from '../../training/hub.ts';
import { KERNELS, TFJS_NODE } from '../../training/native.ts';
import { ROOT } from '../process/root.ts';

const LIBTENSORFLOW = '2.19.1';

/** Each package, by a file that shows that it is installed. */
const PACKAGES = {
  cpu: { 'lib/libtensorflow.so': `libtensorflow=${LIBTENSORFLOW}=cpu*`, 'lib/libdnnl.so': 'onednn=3.13.*=omp*' },
  // TensorFlow compiles some GPU kernels as they first run, with libdevice and ptxas.
  cuda: { 'lib/libtensorflow.so': `libtensorflow=${LIBTENSORFLOW}=cuda*`, 'nvvm/libdevice': 'cuda-nvcc-tools' },
};

const loud = $({ stdio: 'inherit' });

/** All at once, so that they are of one release of CUDA. */
async function install(prefix: string, packages: Record<string, string>): Promise<void> {
  if (Object.keys(packages).every((file) => existsSync(join(prefix, file)))) return;
  const action = existsSync(join(prefix, 'conda-meta')) ? 'install' : 'create';
  await loud`micromamba ${action} -q -y -p ${prefix} -c conda-forge ${Object.values(packages)}`;
}

/** Compiles training/kernels for this CPU into `folder`, and gives what the linker needs. */
async function compileKernels(prefix: string, folder: string): Promise<string[]> {
  const tuning = ['-O3', '-march=native', '-ffast-math', '-fopenmp'];
  if (process.arch === 'x64') tuning.push('-mprefer-vector-width=512');
  const objects: string[] = [];
  for (const name of (await readdir(KERNELS)).filter((name) => name.endsWith('.cc'))) {
    const object = join(folder, `${name}.o`);
    await loud`g++ ${tuning} -std=c++17 -fPIC -I${join(prefix, 'include')} -c ${join(KERNELS, name)} -o ${object}`;
    objects.push(object);
  }
  return [...objects, '-ldnnl', '-fopenmp', '-lm'];
}

/** Writes the file `binding`, and gives the variables that it needs. */
export async function compileBinding(binding: string, device: keyof typeof PACKAGES): Promise<Record<string, string>> {
  const prefix = join(cacheFolder(), `libtensorflow-${LIBTENSORFLOW}-${device}`);
  const lib = join(prefix, 'lib');
  await mkdir(dirname(binding), { recursive: true });
  await install(prefix, PACKAGES[device]);
  const kernels = device === 'cpu' ? await compileKernels(prefix, dirname(binding)) : [];
  const includes = [join(ROOT, 'training/node_modules/node-api-headers/include'), join(prefix, 'include'), TFJS_NODE];
  const sources = ['tfjs_backend.cc', 'tfjs_binding.cc'].map((name) => join(TFJS_NODE, 'binding', name));
  await loud`g++ -O2 -w -std=c++17 -shared -fPIC -DNAPI_VERSION=8 -DNODE_GYP_MODULE_NAME=tfjs_binding \
    ${includes.map((folder) => `-I${folder}`)} ${sources} ${kernels} \
    -L${lib} -ltensorflow -ltensorflow_framework -Wl,-rpath,${lib} -o ${binding}`;
  return {
    // The library wants a newer C++ runtime than most systems have, and Node would load the system's first.
    LD_PRELOAD: join(lib, 'libstdc++.so.6'),
    KNOWING_KERNELS: device === 'cpu' ? '1' : '0',
    ...(device === 'cuda' && { XLA_FLAGS: `--xla_gpu_cuda_data_dir=${prefix}` }),
  };
}
