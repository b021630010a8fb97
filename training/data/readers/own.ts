import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { seededRandom, shuffled } from '../../../edge/core/random.ts';
import { generatePairs } from '../generated/generate.ts';
import { intentPairs, nearestIntents } from '../intents.ts';
import { labelIn, readRows } from '../table.ts';
import { type Row, row, SPLIT_SEED, type Splits } from './reader.ts';

const WRITTEN = join(import.meta.dirname, '..', 'written');

/** The sets that come with the repository. All are model-labelled. */
export const OWN_SETS = {
  generated: async (): Promise<Splits> => ({ validation: generatePairs(2000, SPLIT_SEED) }),
  written: async (): Promise<Splits> => ({ validation: await readCalibration() }),
  'in-context': async (): Promise<Splits> => ({ validation: inContext(await readCalibration(), 600) }),
  intents: async (): Promise<Splits> => {
    const path = join(WRITTEN, 'intents.tsv');
    const texts = await readRows(path, { columns: 3, header: true }, ([text, intent]) => ({ text, intent }));
    return { validation: intentPairs(texts, nearestIntents(texts), 1200, SPLIT_SEED) };
  },
  suite: async (): Promise<Splits> => ({ test: await readWritten('behavioural-suite.tsv') }),
};

async function readCalibration(): Promise<Row[]> {
  const files = (await readdir(WRITTEN)).filter((file) => /^calibration-.*\.tsv$/.test(file)).sort();
  return (await Promise.all(files.map(readWritten))).flat();
}

/** Pairs set among one to four other sentences, the same on both sides, as in a ticket or a prompt. */
function inContext(pairs: Row[], count: number): Row[] {
  const random = seededRandom(SPLIT_SEED);
  const sentences = pairs.map(({ text_a }) => text_a).filter((text) => /^[A-Z].*\.$/.test(text));
  const below = (limit: number): number => Math.floor(random() * limit);
  return shuffled(pairs, random)
    .slice(0, count)
    .map((pair) => {
      const others = Array.from({ length: 1 + below(4) }, () => sentences[below(sentences.length)]);
      const place = below(others.length + 1);
      const among = (text: string): string => others.toSpliced(place, 0, text.replace(/(?<=\w)$/, '.')).join(' ');
      return { ...pair, text_a: among(pair.text_a), text_b: among(pair.text_b) };
    });
}

function readWritten(file: string): Promise<Row[]> {
  return readRows(join(WRITTEN, file), { columns: 5, header: true }, ([a, b, label, kind]) =>
    row(a, b, labelIn(label), { kind }),
  );
}
