import type { ReadFile } from '../../../edge/core/host.ts';
import { openPack } from '../../../edge/core/knowledge/pack.ts';

/** The outlines that a query asks for. */
export const COUNT = 5;

export interface Cost {
  reads: number;
  bytes: number;
}

/** What a query costs when the pack is opened for it alone. */
export async function coldCost(read: ReadFile, folder: string, texts: readonly string[]): Promise<Cost> {
  const cost = { reads: 0, bytes: 0 };
  const counting: ReadFile = async (path, range) => {
    const bytes = await read(path, range);
    cost.reads++;
    cost.bytes += bytes.length;
    return bytes;
  };
  await (await openPack(counting, folder)).retrieve(texts, COUNT);
  return cost;
}
