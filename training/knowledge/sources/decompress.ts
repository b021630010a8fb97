import unbzip2 from 'unbzip2-stream';
import { gunzip, isGzip } from '../../../edge/node/inputs.ts';
import { withHead } from '../../../edge/tables/source.ts';

export type Chunks = AsyncIterable<Uint8Array>;

/** Enough to tell what a file holds. */
const HEAD_BYTES = 4096;

/** The package's stream is of an old kind that ignores back-pressure, so it is driven by hand. */
async function* bunzip(chunks: Chunks): Chunks {
  const ready: Buffer[] = [];
  const stream = unbzip2()
    .on('data', (chunk) => ready.push(chunk))
    .on('error', (cause) => {
      throw new Error('its bzip2 data is damaged or cut short. Download it again.', { cause });
    });
  for await (const chunk of chunks) {
    stream.write(chunk);
    yield* ready.splice(0);
  }
  stream.end();
  yield* ready;
}

/** Unpacks gzip and bzip2, of one stream or many. `head` is the start of the content, and `chunks` starts with it too. */
export async function decompress(source: Chunks): Promise<{ head: Buffer; chunks: Chunks }> {
  const raw = await withHead(source, HEAD_BYTES);
  const isBzip = /^BZh[1-9]1AY&SY/.test(String.fromCharCode(...raw.head.subarray(0, 10)));
  const unpack = isGzip(raw.head) ? gunzip : isBzip && bunzip;
  const { head, chunks } = unpack ? await withHead(unpack(raw.chunks), HEAD_BYTES) : raw;
  return { head: Buffer.from(head.subarray(0, HEAD_BYTES)), chunks };
}
