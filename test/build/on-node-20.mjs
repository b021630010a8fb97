import { load } from 'knowing';
import { createClient } from 'knowing/client';
import { startOrigin } from '../../dist/origin/server.js';

const texts = ['How do I reset my password?', 'How do I reset my password?', 'The train leaves at noon.'];
const origin = await startOrigin({ host: '127.0.0.1', port: 0, device: 'cpu', threads: 1, log() {} });
const answers = [];
for (const knowing of [await load(), createClient({ url: origin.url })]) {
  answers.push({
    check: (await knowing.check(texts[0], texts[2])).paraphrase,
    first: (await knowing.rank(texts[2], texts))[0].index,
    groups: (await knowing.dedupe(texts)).groups.length,
  });
}
console.log(JSON.stringify(answers));
await origin.drain();
