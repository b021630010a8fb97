// The end of npm run build: compiles the kernel, bundles the playground, and replaces the compiled `knowing` command
// with a bundle, because a short run would otherwise spend a sixth of its time on finding and linking modules.
import { copyFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { PLAYGROUND_FOLDER } from '../edge/origin/playground.ts';
import { buildKernel, KERNEL_FILE } from './kernel.mjs';
import { buildPlayground } from './playground/bundle.ts';
import { ROOT } from './process/root.ts';
import { removeStale } from './stale.ts';

/** Code finds the package's root from its own place, so every part lies in this folder. */
const OUT = 'dist/cli';

/** The server stays as it was compiled, and so shares one Zod with its OpenAPI library. */
const compiledServer: Plugin = {
  name: 'compiled server',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\.\/origin\// }, ({ path }) => ({ path: path.replace(/\.ts$/, '.js'), external: true })),
};

await buildKernel();
await buildPlayground();

const { dependencies, optionalDependencies, imports } = JSON.parse(await readFile(join(ROOT, 'package.json'), 'utf8'));
const { metafile } = await build({
  absWorkingDir: ROOT,
  entryPoints: ['edge/cli/main.ts'],
  outdir: OUT,
  chunkNames: 'command-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // Zod alone is most of those modules.
  external: Object.keys({ ...dependencies, ...optionalDependencies, ...imports }).filter((name) => name !== 'zod'),
  plugins: [compiledServer],
  metafile: true,
});
const licence = join(ROOT, OUT, 'zod.LICENSE');
await copyFile(join(ROOT, 'node_modules/zod/LICENSE'), licence);

const bundled = Object.keys(metafile.outputs).map((path) => join(ROOT, path));
const built = [licence, KERNEL_FILE, join(ROOT, imports['#language-table'].default), PLAYGROUND_FOLDER];
await removeStale(join(ROOT, 'dist'), join(ROOT, 'edge'), [...bundled, ...built]);
