import { bankingTexts, runDedupe, type Setup } from './setup.ts';
import { numberedRows } from './templates.ts';

const MANY_ROWS = 100_000;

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
