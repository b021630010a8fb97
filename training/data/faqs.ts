// Sets of messages by intent, and FAQs drawn from them.
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { type Random, shuffled } from '../../edge/core/random.ts';
import { loadOpenTexts } from './corpora.ts';
import type { IntentText } from './intents.ts';
import { loadBankingTexts } from './sets.ts';
import { readRows } from './table.ts';

/** Texts by their intent. */
export type IntentSet = Map<string, string[]>;

/** A message whose intent is null is out of scope. */
export interface Message {
  text: string;
  intent: string | null;
}

async function textsOf(name: string, split: 'train' | 'test'): Promise<IntentText[]> {
  if (name === 'banking77') return loadBankingTexts(split);
  const all =
    name === 'intents'
      ? await readRows(
          join(import.meta.dirname, 'written/intents.tsv'),
          { columns: 3, header: true },
          ([text, intent]) => ({ text, intent }),
        )
      : (await loadOpenTexts(name)).map(({ text, group }) => ({ text, intent: String(group) }));
  // Their publishers' splits are merged in these copies.
  const isTest = (text: string): boolean => ['clinc150', 'hwu64'].includes(name) && crc32(text) % 4 === 0;
  // NatCS's finance repeats the intents of its banking.
  return all.filter(({ text, intent }) => isTest(text) === (split === 'test') && !/^finance:/i.test(intent));
}

export async function loadIntentSet(name: string, split: 'train' | 'test'): Promise<IntentSet> {
  const groups = Map.groupBy(await textsOf(name, split), ({ intent }) => intent);
  return new Map(Array.from(groups, ([intent, members]) => [intent, members.map(({ text }) => text)]));
}

/** The text with a slip of the finger in one of its longer words. */
export function withTypo(text: string, random: Random): string {
  const [word] = shuffled(text.match(/[a-z]{4,}/gi) ?? [], random);
  if (!word) return text;
  const at = 1 + Math.floor(random() * (word.length - 2));
  const [one, next, stray] = [word[at], word[at + 1], 'aeiosnrtl'[Math.floor(random() * 9)]];
  const [slip] = shuffled([next, next + one, stray + next, stray + one + next], random);
  return text.replace(word, word.slice(0, at) + slip + word.slice(at + 2));
}

/** The text with a third of the vocabulary in cipher, which stands for a shop's own names and its customers' other languages. */
export function withJargon(text: string): string {
  const next = (letter: string): string => {
    const ring = ['aeioua', 'bdgklmnprstvb'].find((letters) => letters.includes(letter));
    return ring?.[ring.indexOf(letter) + 1] ?? letter;
  };
  return text
    .toLowerCase()
    .replace(/[a-z]{4,}/g, (word) => (crc32(word.slice(0, 4)) % 3 ? word : word.replace(/./g, next)));
}
