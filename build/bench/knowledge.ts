// Measures knowledge packs, with PARADE's validation pairs as the queries. docs/knowledge.md has the results.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Argument, Command } from 'commander';
import { openPack } from '../../edge/core/knowledge/pack.ts';
import { folderReader, PACKAGE_ARTIFACTS } from '../../edge/node/host.ts';
import type { Example } from '../../training/data/example.ts';
import { loadSet } from '../../training/data/sets.ts';
import { runScript } from '../process/script.ts';
import { benchLexical } from './knowledge/lexical.ts';
import { coldCosts } from './knowledge/measure.ts';
import { benchRanking } from './knowledge/ranking.ts';
import { benchSynthetic } from './knowledge/synthetic.ts';

const SHIPPED = 'knowledge/wikipedia';

const textsOf = (pair: Example): string[] => [pair.text_a, pair.text_b];

async function bench(which: string, { outlines, keep }: { outlines: string; keep?: string }): Promise<void> {
  const pairs = await loadSet('parade', 'validation');
  const pack = await openPack(folderReader(PACKAGE_ARTIFACTS), SHIPPED);
  const sources = join(process.env.KNOWING_DATA as string, 'knowledge');
  const queries = pairs.map(textsOf);
  const scratch = keep ?? (await mkdtemp(join(tmpdir(), 'knowing-bench-')));
  const benches: Record<string, () => Promise<object>> = {
    shipped: async () => ({ cold: await coldCosts(join(PACKAGE_ARTIFACTS, SHIPPED), queries) }),
    ranking: () => benchRanking(folderReader(PACKAGE_ARTIFACTS), SHIPPED, scratch, pairs),
    lexical: () => benchLexical(sources, scratch, queries),
    synthetic: () => {
      const fifth = queries.filter((_, i) => i % 5 === 0);
      return benchSynthetic(sources, scratch, fifth, { size: Number(outlines), dimensions: pack.dimensions });
    },
  };
  try {
    console.log(JSON.stringify(await benches[which](), null, 2));
  } finally {
    if (!keep) await rm(scratch, { recursive: true });
  }
}

await runScript(
  new Command('npm run bench:knowledge --')
    .addArgument(new Argument('<which>').choices(['shipped', 'ranking', 'lexical', 'synthetic']))
    .option('--outlines <count>', 'the size of the synthetic pack', '5900000')
    .option('--keep <dir>', 'build the packs in this folder, leave them there, and reuse a synthetic one')
    .action(bench),
);
