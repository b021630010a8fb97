import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openPack } from '../../../edge/core/knowledge/pack.ts';
import { folderReader, PACKAGE_ARTIFACTS } from '../../../edge/node/host.ts';
import { buildPack } from '../../../training/knowledge/build-pack.ts';
import { DEFAULT_ENCODER, openEncoder } from '../../../training/knowledge/encoder.ts';
import { leadsOf } from '../../../training/knowledge/leads.ts';
import { scratch } from './scratch.ts';

test.skipIf(!process.env.KNOWING_DATA)(
  'a new pack has the vectors of the shipped one (needs KNOWING_DATA and the hub)',
  async () => {
    const medicine = await leadsOf({ sources: ['medicine'], onlyTerms: true });
    const articles = medicine.filter((_, i) => i % 1000 === 500);
    const folder = scratch();
    await buildPack(articles, join(folder, 'pack'), { encoder: await openEncoder(DEFAULT_ENCODER, 1) });
    const packs = [
      await openPack(folderReader(folder), 'pack'),
      await openPack(folderReader(PACKAGE_ARTIFACTS), 'knowledge/wikipedia'),
    ];
    expect(packs[0].dimensions).toBe(packs[1].dimensions);
    for (const { title, text } of articles) {
      const found = await Promise.all(packs.map((pack) => pack.retrieve([title, text], 5)));
      const [fresh, shipped] = found.map(({ outlines }) => outlines.find((outline) => outline.title === title).vector);
      expect(fresh.reduce((sum, value, i) => sum + value * shipped[i], 0)).toBeGreaterThan(0.98);
    }
  },
);
