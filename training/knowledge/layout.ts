import type { TableName } from '../../edge/core/knowledge/manifest.ts';
import type { BlockLayout } from './table-writer.ts';

/** `assets`: many small files, each read whole, unless the pack is small. `r2`: a few large files, read by range. */
export const LAYOUTS = ['assets', 'r2'] as const;
export type LayoutName = (typeof LAYOUTS)[number];

const MOST_OUTLINES_AS_ASSETS = 200_000;
const BUCKETS_PER_BLOCK = 64;

export type Layout = Record<TableName, BlockLayout> & { buckets: number };

/**
 * Sizes the blocks. Smaller ones make each read cheaper but the directory, which every cold start reads, longer; and
 * as assets each is a file.
 */
export function chooseLayout(outlines: number, name?: LayoutName): Layout {
  const asAssets = name ? name === 'assets' : outlines <= MOST_OUTLINES_AS_ASSETS;
  if (asAssets) {
    return {
      buckets: Math.ceil(outlines / 512) * BUCKETS_PER_BLOCK,
      postings: { recordsPerBlock: BUCKETS_PER_BLOCK, blocksPerFile: 1 },
      tails: { recordsPerBlock: 1, blocksPerFile: 1 },
      outlines: { recordsPerBlock: 256, blocksPerFile: 1 },
    };
  }
  return {
    buckets: Math.ceil(outlines / 192) * BUCKETS_PER_BLOCK,
    postings: { recordsPerBlock: BUCKETS_PER_BLOCK, blocksPerFile: 2048 },
    tails: { recordsPerBlock: 1, blocksPerFile: 256 },
    outlines: { recordsPerBlock: 128, blocksPerFile: 1024 },
  };
}
