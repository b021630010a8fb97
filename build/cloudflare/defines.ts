// What the bundler is told of the models that a Worker will serve; see edge/worker/runtime.ts.
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ServedManifest } from '../../edge/core/artifacts/model.ts';

/** BiMPM's Worker has ONNX Runtime in any case. */
function needsOnnx(manifestFile: string): boolean {
  try {
    const { kind, graphs }: ServedManifest = JSON.parse(readFileSync(manifestFile, 'utf8'));
    return kind !== 'bimpm' && Object.values(graphs).some(({ network }) => network === undefined);
  } catch {
    // The Worker will say what is wrong with it, and it may be mended to anything.
    return true;
  }
}

export function definesFor(artifacts: string): Record<string, string> {
  const manifests = globSync('models/*/manifest.json', { cwd: artifacts }).map((path) => join(artifacts, path));
  return { 'globalThis.NETWORKS_ONLY': String(!manifests.some(needsOnnx)) };
}

/** The same, as wrangler's flags. */
export const defineFlags = (artifacts: string): string[] =>
  Object.entries(definesFor(artifacts)).flatMap(([name, value]) => ['--define', `${name}:${value}`]);
