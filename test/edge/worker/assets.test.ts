import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readAsset } from '../../../edge/worker/assets.ts';

test('a range is the same bytes however the body is cut into chunks', async () => {
  const property = fc.property(fc.array(fc.uint8Array()), fc.nat(60), fc.nat(60), async (chunks, offset, length) => {
    const assets = { fetch: async () => new Response(ReadableStream.from(chunks)) };
    const whole = new Uint8Array(Buffer.concat(chunks));
    expect(await readAsset(assets, 'file', { offset, length })).toEqual(whole.slice(offset, offset + length));
  });
  await fc.assert(property, { seed: 1 });
});
