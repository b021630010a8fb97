// Compiles edge/kernels. Plain JavaScript, because install.mjs runs it on the user's Node.
import { mkdirSync, readdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const SOURCE = fileURLToPath(new URL('../edge/kernels', import.meta.url));
export const KERNEL_FILE = fileURLToPath(new URL('../dist/kernels/kernel.wasm', import.meta.url));

// The first page is the kernel's own; see edge/core/runtime/kernel/memory.ts.
const MEMORY = '--runtime stub --importMemory --noExportMemory --initialMemory 1';
// The warning is about vectors that are passed to JavaScript, and ours only pass between files.
const FLAGS = `-O3 --enable simd --debug --disableWarning 112 ${MEMORY}`.split(' ');

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Does nothing when the kernel is newer than its source. */
export async function buildKernel() {
  const inputs = [fileURLToPath(import.meta.url), ...readdirSync(SOURCE).map((name) => join(SOURCE, name))];
  if (inputs.every((path) => changedAt(path) < changedAt(KERNEL_FILE))) return;
  const { main } = await import('assemblyscript/asc');
  let binary;
  const { error } = await main(['index.ts', '--baseDir', SOURCE, '--outFile', 'kernel.wasm', ...FLAGS], {
    stderr: process.stderr,
    writeFile: (_name, contents) => {
      binary = contents;
    },
  });
  if (error) throw error;
  // In one step, since another process may be reading it.
  mkdirSync(dirname(KERNEL_FILE), { recursive: true });
  writeFileSync(`${KERNEL_FILE}.${process.pid}`, binary);
  renameSync(`${KERNEL_FILE}.${process.pid}`, KERNEL_FILE);
}
