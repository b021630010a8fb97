// How many texts are taken for another language than English, alone and in a pair with the set's next text.
import { join } from 'node:path';
import { readersOf } from '../../edge/core/models/language.ts';
import { readGroupedTexts } from '../../training/data/readers/open.ts';
import { loadBankingTexts } from '../../training/data/sets.ts';

const ENGLISH = [{ languages: ['en'] }];

export interface TakenForAnother {
  set: string;
  texts: number;
  '% of texts': number;
  '% of pairs': number;
}

function rowOf(set: string, rows: { text: string }[]): TakenForAnother {
  const texts = rows.map(({ text }) => text);
  const percentOf = (lists: string[][]): number =>
    (100 * lists.filter((list) => readersOf(ENGLISH, list).length === 0).length) / lists.length;
  const pairs = texts.flatMap((text, at) => (at % 2 ? [[texts[at - 1], text]] : []));
  return {
    set,
    texts: texts.length,
    '% of texts': percentOf(texts.map((text) => [text])),
    '% of pairs': percentOf(pairs),
  };
}

export async function measureLanguages(): Promise<TakenForAnother[]> {
  const banking = [...(await loadBankingTexts('train')), ...(await loadBankingTexts('test'))];
  const titles = await readGroupedTexts(
    join(process.env.KNOWING_DATA ?? '', 'open/stackoverflow-titles/data.jsonl.gz'),
  );
  return [rowOf('Banking77', banking), rowOf('Stack Overflow titles', titles)];
}
