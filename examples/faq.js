// Answers a message from an FAQ, or says that it cannot: node examples/faq.js "Your question?"
import { readFile } from 'node:fs/promises';
import { load } from 'knowing';

const lines = (await readFile(new URL('data/faq.jsonl', import.meta.url), 'utf8')).trim().split('\n');
const rows = lines.map((line) => JSON.parse(line));

const knowing = await load();
const faq = await knowing.faq(rows.map(({ question, answer }) => ({ text: question, intent: answer })));

const asked = process.argv.slice(2);
const samples = ['is the library open on sundays', 'How can I disable email reminders?', 'Do you sell coffee?'];
for (const message of asked.length > 0 ? asked : samples) {
  const { intent } = await faq.match(message);
  console.log(`${message}  ->  ${intent ?? 'No match: ask a librarian.'}`);
}
