// The set-up for a GPU, with stand-ins for micromamba and the compiler.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { scratchFolder } from '../../scratch.ts';

const scratch = scratchFolder();
const log = join(scratch, 'log');
const MICROMAMBA = `#!/bin/sh
echo "$*" >> '${log}'
mkdir -p "$5/conda-meta" "$5/lib" && touch "$5/lib/libtensorflow.so"
case "$*" in *cuda-nvcc-tools*) mkdir -p "$5/nvvm/libdevice" ;; esac`;

mkdirSync(join(scratch, 'bin'));
writeFileSync(join(scratch, 'bin/micromamba'), MICROMAMBA, { mode: 0o755 });
writeFileSync(join(scratch, 'bin/g++'), '#!/bin/sh', { mode: 0o755 });
vi.stubEnv('PATH', join(scratch, 'bin') + delimiter + process.env.PATH).stubEnv('KNOWING_CACHE', scratch);
afterAll(() => vi.unstubAllEnvs());
const { compileBinding } = await import('../../../build/native/compile.ts');

test('TensorFlow gets libdevice and is told where it is, also where it was installed without', async () => {
  const compile = () => compileBinding(join(scratch, 'binding.node'), 'cuda');
  const environment = await compile();
  const libdevice = join(environment.XLA_FLAGS.replace('--xla_gpu_cuda_data_dir=', ''), 'nvvm/libdevice');
  expect(environment.KNOWING_KERNELS).toBe('0');
  await compile();
  rmSync(libdevice, { recursive: true });
  await compile();
  expect(existsSync(libdevice)).toBe(true);
  expect(readFileSync(log, 'utf8').trim().split('\n')).toEqual([
    expect.stringMatching(/^create .* libtensorflow=[\d.]+=cuda\* cuda-nvcc-tools$/),
    expect.stringMatching(/^install .* libtensorflow=[\d.]+=cuda\* cuda-nvcc-tools$/),
  ]);
});
