import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openPack } from '../../edge/core/knowledge/pack.ts';
import { folderReader, PACKAGE_ARTIFACTS } from '../../edge/node/host.ts';
import { loadSet } from '../../training/data/sets.ts';
import { benchLexical } from './knowledge/lexical.ts';
import { coldCosts } from './knowledge/measure.ts';
import { benchRanking } from './knowledge/ranking.ts';
import { benchSynthetic } from './knowledge/synthetic.ts';

const SHIPPED = 'knowledge/wikipedia';

export async function measurePack(
  which: string,
  { outlines, keep }: { outlines: number; keep?: string },
): Promise<object> {
  const pairs = await loadSet('parade', 'validation');
  const pack = await openPack(folderReader(PACKAGE_ARTIFACTS), SHIPPED);
  const sources = join(process.env.KNOWING_DATA as string, 'knowledge');
  const queries = pairs.map(({ text_a, text_b }) => [text_a, text_b]);
  await using temporary = await mkdtempDisposable(join(tmpdir(), 'knowing-bench-'));
  const scratch = keep ?? temporary.path;
  const benches: Record<string, () => Promise<object>> = {
    shipped: async () => ({ cold: await coldCosts(join(PACKAGE_ARTIFACTS, SHIPPED), queries) }),
    ranking: () => benchRanking(folderReader(PACKAGE_ARTIFACTS), SHIPPED, scratch, pairs),
    lexical: () => benchLexical(sources, scratch, queries),
    synthetic: () => {
      const fifth = queries.filter((_, i) => i % 5 === 0);
      return benchSynthetic(sources, scratch, fifth, { size: outlines, dimensions: pack.dimensions });
    },
  };
  return await benches[which]();
}
