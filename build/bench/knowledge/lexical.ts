import { mkdir, open } from 'node:fs/promises';
import { join } from 'node:path';
import { $ } from 'zx';
import { articleTerms } from '../../../training/knowledge/article.ts';
import { exhaustiveBm25 } from '../../../training/knowledge/exhaustive.ts';
import { readArticles } from '../../../training/knowledge/sources/sources.ts';
import { agreement, coldCosts, type Query } from './measure.ts';

const INDEX = join(import.meta.dirname, '..', '..', 'index.ts');
const REPORT_USAGE = `data:text/javascript,process.on('exit', () => console.log(JSON.stringify(process.resourceUsage())))`;

async function timedBuild(source: string, out: string): Promise<Record<string, number>> {
  const run = await $({
    quiet: true,
  })`${process.execPath} --import ${REPORT_USAGE} ${INDEX} ${source} --no-vectors --out ${out}`;
  const usage: NodeJS.ResourceUsage = JSON.parse(run.stdout.trim().split('\n').at(-1) as string);
  return {
    seconds: run.duration / 1000,
    cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    peakMegabytes: Math.round((usage.maxRSS * 1024) / 1e6),
  };
}

/** Builds the lexical index of all the sources and of every tenth outline, and holds the first against exhaustive BM25. */
export async function benchLexical(sources: string, scratch: string, queries: Query[]): Promise<object> {
  await mkdir(scratch, { recursive: true });
  const [tenthSource, pack] = [join(scratch, 'tenth.jsonl'), join(scratch, 'all')];
  const exhaustive = exhaustiveBm25(queries);
  const numbers = new Map<string, number[]>();
  const tenthFile = await open(tenthSource, 'w');
  let outlines = 0;
  for await (const article of readArticles([sources])) {
    if (outlines % 10 === 0) await tenthFile.write(`${JSON.stringify(article)}\n`);
    numbers.set(article.title, [...(numbers.get(article.title) ?? []), outlines++]);
    exhaustive.add(articleTerms(article));
  }
  await tenthFile.close();
  return {
    outlines,
    tenth: await timedBuild(tenthSource, join(scratch, 'tenth')),
    all: await timedBuild(sources, pack),
    agreement: await agreement(pack, queries, exhaustive.scores, (title) => numbers.get(title) ?? []),
    cold: await coldCosts(pack, queries),
  };
}
