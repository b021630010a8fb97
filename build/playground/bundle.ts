import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { type BuildOptions, build, type OutputFile } from 'esbuild';
import { sha256 } from '../../edge/core/artifacts/files.ts';
import { replaceFile } from '../../edge/node/outputs.ts';
import { PLAYGROUND_FOLDER } from '../../edge/origin/playground.ts';
import { KERNEL_FILE } from '../kernel.mjs';
import { ROOT } from '../process/root.ts';

/** The asyncify build runs wherever WebGPU does. The smaller JSPI one would not. */
const BINARIES = { webgpu: 'ort-wasm-simd-threaded.asyncify.wasm', wasm: 'ort-wasm-simd-threaded.wasm' };

const SOURCE = join(ROOT, 'edge/browser');

/** In one step, since a server may be reading the folder and another build writing it. */
const put = (name: string, contents: Uint8Array): Promise<void> => replaceFile(join(PLAYGROUND_FOLDER, name), contents);

/** Gzipped, because the WebGPU build is over the size of a Worker's asset. The name changes with the content. */
async function packRuntime(runtime: keyof typeof BINARIES): Promise<(typeof RUNTIME_FILES)['wasm']> {
  const binary = await readFile(createRequire(import.meta.url).resolve(`onnxruntime-web/${BINARIES[runtime]}`));
  const hash = await sha256(binary);
  const name = `onnxruntime-${runtime}-${hash.slice(0, 8)}.wasm.gz`;
  if (!existsSync(join(PLAYGROUND_FOLDER, name))) await put(name, gzipSync(binary));
  return { name, bytes: (await stat(join(PLAYGROUND_FOLDER, name))).size, sha256: hash };
}

async function bundle(entries: Record<string, string>, options: BuildOptions): Promise<OutputFile[]> {
  const { outputFiles } = await build({
    absWorkingDir: SOURCE,
    entryPoints: entries,
    outdir: PLAYGROUND_FOLDER,
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    ...options,
    write: false,
  });
  return outputFiles;
}

const bundlePage = (): Promise<OutputFile[]> =>
  bundle(
    { page: 'page/main.tsx', style: 'page/style.css', index: 'page/index.html', icon: 'page/icon.svg' },
    {
      loader: { '.html': 'copy', '.svg': 'copy' },
      jsx: 'automatic',
      jsxImportSource: 'preact',
      splitting: true,
      alias: {
        'csv-parse/sync': 'csv-parse/browser/esm/sync',
        'csv-stringify/sync': 'csv-stringify/browser/esm/sync',
      },
    },
  );

export async function buildPlayground(): Promise<void> {
  await mkdir(PLAYGROUND_FOLDER, { recursive: true });
  const runtimes = { webgpu: await packRuntime('webgpu'), wasm: await packRuntime('wasm') };
  const define = { RUNTIME_FILES: JSON.stringify(runtimes), KERNEL: `"${await readFile(KERNEL_FILE, 'base64')}"` };
  const [worker] = await bundle({ worker: 'worker.ts' }, { define });
  const library = await bundle({ knowing: 'library.ts' }, { define: { WORKER_SOURCE: JSON.stringify(worker.text) } });
  const files = new Map([...library, ...(await bundlePage())].map(({ path, contents }) => [basename(path), contents]));
  // The viewer at /docs, as its makers built it, with the licences of what it holds.
  const viewer = createRequire(import.meta.url).resolve('rapidoc');
  for (const path of [viewer, `${viewer}.LICENSE.txt`]) files.set(basename(path), await readFile(path));
  for (const [name, contents] of files) await put(name, contents);

  // Another build may be writing a file, under its name with a number added.
  const isDraft = (name: string): boolean => /\.\d+$/.test(name);
  const isCurrent = (name: string): boolean =>
    isDraft(name) || files.has(name) || name === runtimes.webgpu.name || name === runtimes.wasm.name;
  for (const name of await readdir(PLAYGROUND_FOLDER)) {
    if (!isCurrent(name)) await rm(join(PLAYGROUND_FOLDER, name), { force: true });
  }
}
