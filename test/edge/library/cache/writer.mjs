// Stores a question, then numbered entries until it is killed, and prints each number once it is confirmed.
import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { load } from 'knowing';

const [place, name, question] = process.argv.slice(2);
const where = place.startsWith('redis:') ? { store: (await import('@keyv/redis')).createKeyv(place) } : { path: place };
const cache = await (await load({ threads: 1, verify: false })).cache(where);
await cache.set(question, name);
for (let number = 0; ; number++) {
  await cache.set(`${name} ${number}`, 'x'.repeat(5000) + number, { exact: true });
  writeSync(1, `${number}\n`);
  // It waits for the word to go on, so that it does not write alone while the other starts.
  if (number === 0) await once(process.stdin, 'data');
}
