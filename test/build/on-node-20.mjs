import assert from 'node:assert/strict';
import { load } from 'knowing';
import { createClient } from 'knowing/client';
import { startOrigin } from '../../dist/origin/server.js';

const texts = ['How do I reset my password?', 'How do I reset my password?', 'The train leaves at noon.'];
const origin = await startOrigin({ host: '127.0.0.1', port: 0, device: 'cpu', threads: 1, log() {} });
const answers = [];
const library = await load();
const cache = await library.cache({ path: process.argv[2] });
await cache.set(texts[0], 'Stored');
assert.equal((await cache.get('How can I reset my password?'))?.value, 'Stored');
await cache.close();
for (const knowing of [library, createClient({ url: origin.url })]) {
  answers.push({
    check: (await knowing.check(texts[0], texts[2])).paraphrase,
    first: (await knowing.rank(texts[2], texts))[0].index,
    groups: (await knowing.dedupe(texts)).groups.length,
  });
}
console.log(JSON.stringify(answers));
await origin.drain();
