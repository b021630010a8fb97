// Drops the training rows that leak a test row, and then those that repeat each other. Prints the rows that are left.
import { readFile } from 'node:fs/promises';
import { load } from 'knowing';

const lines = (await readFile(new URL('data/reviews.jsonl', import.meta.url), 'utf8')).trim().split('\n');
const rows = lines.map((line) => JSON.parse(line));
const [train, test] = ['train', 'test'].map((name) => rows.filter(({ split }) => split === name));
const textsOf = (some) => some.map(({ text }) => text);
const without = (some, found) => some.filter((_, at) => !found.some(({ index }) => index === at));
const knowing = await load();

const { matches } = await knowing.duplicatesAgainst(textsOf(train), textsOf(test));
const unleaked = without(train, matches);

const { groups } = await knowing.dedupe(textsOf(unleaked));
const repeats = groups.flatMap(({ duplicates }) => duplicates);

const kept = [...test, ...without(unleaked, repeats)];
for (const row of kept) console.log(JSON.stringify(row));
console.error(`Kept ${kept.length} of ${rows.length} rows.`);
