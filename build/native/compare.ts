import { join } from 'node:path';
import { $ } from 'zx';
import type { ProbeResult } from '../../training/probe.ts';
import { ROOT } from '../process/root.ts';

/** Loose enough for the 16 bits that our kernels multiply in, and the TensorFloat-32 of newer GPUs. */
const TOLERANCE = 0.01;

/** The back end is chosen once in a process, so each gets its own. */
async function probe(environment: Record<string, string>): Promise<ProbeResult> {
  const run = $({ env: { ...process.env, ...environment }, nothrow: true, quiet: true });
  const { ok, stdout, stderr, signal } = await run`${process.execPath} ${join(ROOT, 'training/probe.ts')}`;
  if (!ok) throw new Error(`A few steps of training failed: ${stderr.trim() || signal}`);
  return JSON.parse(stdout.trim().split('\n').at(-1) as string);
}

const lengthOf = (values: number[]): number => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));

/** Throws when a result is not the portable back end's, and otherwise gives how far from it, as a share. */
export function requireAgreement(native: ProbeResult, portable: ProbeResult): number {
  const errors = (['gradients', 'losses'] as const).map((part) => {
    const error = lengthOf(portable[part].map((value, at) => value - native[part][at])) / lengthOf(portable[part]);
    if (error <= TOLERANCE) return error;
    const how = `by ${error.toExponential(1)} of their size, and may by ${TOLERANCE}`;
    throw new Error(`The native ${part} differ from the portable back end's ${how}.`);
  });
  return Math.max(...errors);
}

/** Trains a few steps on the native library, and holds the result against the portable back end's. */
export async function compareBackEnds(
  environment: Record<string, string>,
): Promise<{ usesGpu: boolean; error: number }> {
  const [native, portable] = await Promise.all([probe(environment), probe({ KNOWING_NATIVE: '0' })]);
  return { usesGpu: native.usesGpu, error: requireAgreement(native, portable) };
}
