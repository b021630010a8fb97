// npm run check:gpu: proves, on a machine with CUDA, that training and serving use the GPU and agree with the CPU.
import { execFileSync } from 'node:child_process';
import { Command, Option } from 'commander';
import type { Verdict } from '../edge/core/types.ts';
import { createClient } from '../edge/library/client.ts';
import { samplePairs } from './bench/sample-pairs.ts';
import { spawnOrigin } from './local/origin.ts';
import { compareBackEnds } from './native/compare.ts';
import { currentNativeEnvironment } from './process/native.ts';
import { runScript } from './process/script.ts';

const PAIRS = samplePairs(2000);
const MIN_AGREEMENT = 0.98;
const SAMPLE_MS = 200;

/** The busiest GPU's load, in per cent. */
function gpuLoad(): number {
  const args = ['--query-gpu=utilization.gpu', '--format=csv,noheader,nounits'];
  return Math.max(...execFileSync('nvidia-smi', args, { encoding: 'utf8' }).trim().split('\n').map(Number));
}

async function withOrigin<T>(device: string, use: (url: string) => Promise<T>): Promise<T> {
  const origin = await spawnOrigin(['--device', device]);
  try {
    return await use(origin.url);
  } finally {
    await origin.stop();
  }
}

const score = (url: string): Promise<Verdict[]> => createClient({ url }).checkMany(PAIRS);

/** ONNX Runtime moves what CUDA cannot run to the CPU without a word, so the GPU itself is asked. */
async function scoreWatchingGpu(url: string): Promise<Verdict[]> {
  const idle = gpuLoad();
  let peak = 0;
  const sampler = setInterval(() => {
    peak = Math.max(peak, gpuLoad());
  }, SAMPLE_MS);
  const verdicts = await score(url).finally(() => clearInterval(sampler));
  console.log(`Serving: the GPU's load went from ${idle}% to ${peak}%.`);
  if (!(peak > idle)) throw new Error("The GPU's load did not rise. Check that nothing else is using it.");
  return verdicts;
}

async function checkServing(): Promise<void> {
  const gpu = await withOrigin('cuda', scoreWatchingGpu);
  const cpu = await withOrigin('cpu', score);
  const agreement = gpu.filter(({ paraphrase }, i) => paraphrase === cpu[i].paraphrase).length / PAIRS.length;
  console.log(`Serving: CUDA gives the CPU's verdict on ${(100 * agreement).toFixed(1)}% of ${PAIRS.length} pairs.`);
  if (agreement < MIN_AGREEMENT) throw new Error(`At least ${100 * MIN_AGREEMENT}% must agree.`);
}

async function checkTraining(): Promise<void> {
  const environment = await currentNativeEnvironment();
  if (!environment) throw new Error('The native library is not set up. Run `npm run setup:native`.');
  const { usesGpu, error } = await compareBackEnds(environment);
  console.log(
    `Training: native results differ from the portable back end's by ${error.toExponential(1)} of their size.`,
  );
  if (!usesGpu) throw new Error('TensorFlow sees no GPU. Check the driver, then run `npm run setup:native` again.');
}

async function checkGpu({ only }: { only?: string }): Promise<void> {
  for (const [name, check] of Object.entries({ training: checkTraining, serving: checkServing })) {
    if (only !== undefined && only !== name) continue;
    try {
      await check();
      console.log(`PASS ${name}`);
    } catch (error) {
      console.log(`FAIL ${name}: ${(error as Error).message}`);
      process.exitCode = 1;
    }
  }
}

await runScript(
  new Command('npm run check:gpu --')
    .addOption(new Option('--only <half>', 'check one half').choices(['training', 'serving']))
    .action(checkGpu),
);
