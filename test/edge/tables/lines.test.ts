import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLines } from '../../../edge/tables/lines.ts';

test('lines do not depend on their ends, nor on where the chunks are cut', async () => {
  const line = fc.string({ unit: fc.constantFrom('a', ' ', 'é', '文', '🙂') });
  const end = fc.constantFrom('\n', '\r\n', '\r');
  const encoding = fc.constantFrom<BufferEncoding>('utf8', 'utf16le');
  await fc.assert(
    fc.asyncProperty(
      fc.array(line),
      end,
      encoding,
      fc.integer({ min: 1, max: 9 }),
      async (texts, end, encoding, size) => {
        const bytes = new Uint8Array(Buffer.from(`\ufeff${['first', ...texts].join(end)}${end}`, encoding));
        async function* chunks() {
          for (let start = 0; start < bytes.length; start += size) yield bytes.slice(start, start + size);
        }
        const lines = await readLines({ name: 'lines.txt', chunks: chunks(), tell: () => {} });
        const read = [];
        for (let line = await lines.peek(0); line; line = await lines.peek(read.length)) read.push(line.text);
        expect(read).toEqual(['first', ...texts]);
      },
    ),
    { seed: 1 },
  );
});
