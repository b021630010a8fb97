// Answers a question from an FAQ, or says that it cannot: node examples/faq.js "Your question?"
import { readFile } from 'node:fs/promises';
import { load } from 'knowing';

const lines = (await readFile(new URL('data/faq.jsonl', import.meta.url), 'utf8')).trim().split('\n');
const faq = lines.map((line) => JSON.parse(line));

const knowing = await load();
const questions = knowing.collection(faq.map(({ question }) => question));

const asked = process.argv.slice(2);
const samples = [
  'What are the opening hours of the library?',
  'How can I disable email reminders?',
  'Do you sell coffee?',
];
for (const question of asked.length > 0 ? asked : samples) {
  const [best] = (await questions.match(question)).matches;
  console.log(`${question}  ->  ${best ? faq[best.index].answer : 'No match: ask a librarian.'}`);
}
