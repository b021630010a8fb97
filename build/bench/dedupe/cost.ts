import { createEngine } from '../../../edge/core/engine.ts';
import { nodeHost } from '../../../edge/node/host.ts';
import { cpuMs } from '../timing.ts';
import { bankingTexts, runDedupe, type Setup } from './setup.ts';
import { numberedRows } from './templates.ts';

const MANY_ROWS = 100_000;
const [SAMPLE, WARM_UP] = [600, 60];
/** All the texts of two intents that are close have as many neighbours as they have in the whole set. */
const CROWDED = ['card_arrival', 'card_delivery_estimate'];

/**
 * A sample of Banking77, in times the cost of encoding each text once, which is timed before and after. A crowded sample
 * stands in for the whole set, to estimate in a minute what `measureScaling` measures.
 */
export async function measureCost(setup: Setup): Promise<object> {
  const texts = await bankingTexts();
  const sample = texts.slice(-SAMPLE);
  const engine = createEngine(await nodeHost({ artifacts: setup.artifacts, threads: 1 }));
  async function encodingSeconds(): Promise<number> {
    const session = await engine.session({ verify: false });
    const before = cpuMs();
    await session.embed(sample);
    return (cpuMs() - before) / 1000;
  }
  await runDedupe(texts.slice(0, WARM_UP), setup, engine);
  const before = await encodingSeconds();
  const { cost } = await runDedupe(sample, setup, engine);
  const encoding = (before + (await encodingSeconds())) / 2;
  const { cost: tenth } = await runDedupe(texts.slice(0, Math.round(texts.length / 10)), setup, engine);
  const { cost: crowded } = await runDedupe(await bankingTexts(CROWDED), setup, engine);
  // The crowded texts are shorter than most, so they give only the number of checks, and the tenth gives their price.
  const aText = encoding / SAMPLE;
  const aCheck = (tenth.cpuSeconds - aText * tenth.texts) / tenth.checks;
  const allSeconds = texts.length * (aText + (aCheck * crowded.checks) / crowded.texts);
  return {
    sample: { ...cost, encodingSeconds: encoding, timesEncoding: cost.cpuSeconds / encoding },
    tenth,
    crowded,
    estimated: { allCpuMinutes: allSeconds / 60, timesTheTenth: allSeconds / tenth.cpuSeconds },
  };
}

/** All of Banking77 against a random tenth. */
export async function measureScaling(setup: Setup): Promise<object> {
  const texts = await bankingTexts();
  const { cost: tenth } = await runDedupe(texts.slice(0, Math.round(texts.length / 10)), setup);
  const { cost: all } = await runDedupe(texts, setup);
  return { tenth, all, cpuRatio: all.cpuSeconds / tenth.cpuSeconds, checksRatio: all.checks / tenth.checks };
}

/** The process's peak on rows that are all distinct and all kept, so that each has a vector in the index. */
export async function measureMemory(setup: Setup): Promise<object> {
  const { cost } = await runDedupe(numberedRows(MANY_ROWS), setup);
  return { ...cost, peakMiB: process.resourceUsage().maxRSS / 1024 };
}
