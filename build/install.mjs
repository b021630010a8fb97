// Installs the locked dependencies when they are missing or out of date: the root's, and those of each folder named.
// Plain JavaScript, because it runs on the user's own Node before the project's is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const packagesOf = (lockFile) => JSON.parse(readFileSync(lockFile, 'utf8')).packages;

function isInstalled(folder) {
  const record = join(folder, 'node_modules', '.package-lock.json');
  if (!existsSync(record)) return false;
  const installed = packagesOf(record);
  return Object.entries(packagesOf(join(folder, 'package-lock.json'))).every(
    ([path, locked]) => path === '' || locked.optional || installed[path]?.version === locked.version,
  );
}

for (const name of ['.', ...process.argv.slice(2)]) {
  const folder = join(root, name);
  if (isInstalled(folder)) continue;
  console.error(`Installing dependencies in ${folder}`);
  // Only the root has install scripts that we want: TensorFlow's downloads a library, which `setup:native` does.
  const { status } = spawnSync(`npm ci --include=dev${name === '.' ? '' : ' --ignore-scripts'}`, {
    cwd: folder,
    shell: true,
    stdio: ['ignore', 2, 2],
    env: { ONNXRUNTIME_NODE_INSTALL: 'skip', ...process.env },
  });
  if (status !== 0) process.exit(status ?? 1);
}
