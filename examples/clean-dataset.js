// Drops the training rows that leak a test row, and then those that repeat each other. Prints the rows that are left.
import { readFile } from 'node:fs/promises';
import { load } from 'knowing';

const lines = (await readFile(new URL('data/reviews.jsonl', import.meta.url), 'utf8')).trim().split('\n');
const rows = lines.map((line) => JSON.parse(line));
const textsOf = (some) => some.map(({ text }) => text);
const knowing = await load();

// A row may leak a test row without fitting its group, so this step asks for pairs.
const { pairs } = await knowing.duplicatePairs(textsOf(rows));
const across = pairs.filter(({ first, second }) => rows[first].split !== rows[second].split);
const leaked = new Set(across.flatMap(({ first, second }) => [rows[first].text, rows[second].text]));
const train = rows.filter(({ split, text }) => split === 'train' && !leaked.has(text));

const { groups } = await knowing.dedupe(textsOf(train));
const repeats = new Set(groups.flatMap(({ duplicates }) => duplicates.map(({ index }) => index)));

const kept = [...rows.filter(({ split }) => split === 'test'), ...train.filter((_, index) => !repeats.has(index))];
for (const row of kept) console.log(JSON.stringify(row));
console.error(`Kept ${kept.length} of ${rows.length} rows.`);
