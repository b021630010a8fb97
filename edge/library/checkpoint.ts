// A checkpoint is JSON Lines: a header, then one line for each call that a job made to its session.
//
//   {"checkpoint":"knowing","format":1,"model":…,"version":…,"verify":…,"strict":…,"glossary":<its hash, if any>,
//    "ignore":<if any>}
//   {"call":<hash of the arguments>,"results":[…]}
//
// A job that runs again is answered from the file for as long as it makes the same calls.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { KnowingError } from '../core/errors.ts';
import type { CheckOptions, Session } from '../core/types.ts';
import { reasonOf } from '../node/inputs.ts';

const FORMAT = 1;
const MARK = '{"checkpoint":"knowing"';

type Replay = <T>(args: unknown, compute: () => Promise<T[]>) => Promise<T[]>;

const hashOf = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('base64url');

const refusal = (path: string, reason: string, cause?: unknown): KnowingError =>
  new KnowingError('invalid_field', `The checkpoint ${path} ${reason}.`, { cause });

function failed(path: string, cause: unknown): never {
  throw cause instanceof KnowingError
    ? cause
    : refusal(path, `cannot be written: ${reasonOf(cause, 'writing')}`, cause);
}

/** Opens a checkpoint with this header, or starts one. A header that a full disk cut short is finished. */
async function begin(path: string, header: string): Promise<FileHandle> {
  const file = await open(path, 'a+');
  try {
    if (!(await file.stat()).isFile()) throw refusal(path, 'is not a plain file. Name a new one');
    const { buffer, bytesRead } = await file.read(Buffer.alloc(header.length), 0, header.length, 0);
    const start = buffer.toString('utf8', 0, bytesRead);
    if (start !== '' && !start.startsWith(MARK)) throw refusal(path, 'is some other file. Name a new one');
    if (!header.startsWith(start)) {
      throw refusal(path, 'was made with another release, model, glossary or options. Delete it to start again');
    }
    await file.appendFile(header.slice(start.length));
    return file;
  } catch (error) {
    await file.close();
    throw error;
  }
}

function recordedResults<T>(line: string | undefined, call: string): T[] | undefined {
  try {
    const entry = JSON.parse(line ?? '');
    return entry.call === call ? entry.results : undefined;
  } catch {
    return undefined;
  }
}

/** Each entry starts with its line end, so one that a kill cut short is simply not JSON. */
function replayOrRecord(path: string, file: FileHandle, recorded: AsyncIterator<string>, start: number): Replay {
  let replayedTo: number | undefined = start;
  return async <T>(args: unknown, compute: () => Promise<T[]>): Promise<T[]> => {
    const call = hashOf(args);
    if (replayedTo !== undefined) {
      const { value: line } = await recorded.next();
      const results = recordedResults<T>(line, call);
      if (results) {
        replayedTo += 1 + Buffer.byteLength(line);
        return results;
      }
      await file.truncate(replayedTo).catch((cause) => failed(path, cause));
      replayedTo = undefined;
    }
    const results = await compute();
    await file.appendFile(`\n${JSON.stringify({ call, results })}`).catch((cause) => failed(path, cause));
    return results;
  };
}

const encodeVector = (vector: Float32Array): string => Buffer.from(vector.slice().buffer).toString('base64');
const decodeVector = (text: string): Float32Array =>
  new Float32Array(new Uint8Array(Buffer.from(text, 'base64')).buffer);

/** Runs a job, which must make its calls one at a time, on a session whose answers are kept in a file. */
export async function withCheckpoint<T>(
  path: string,
  session: Session,
  { verify = true, strict = false, ignore = [] }: CheckOptions,
  job: (session: Session) => Promise<T>,
): Promise<T> {
  const { id: model, version } = session.model;
  const terms = (session.glossary ?? []).flatMap(({ byKey }) => [...byKey.values()]);
  const glossary = terms.length > 0 ? hashOf(terms) : undefined;
  const options = { verify, strict, glossary, ignore: ignore.length > 0 ? [...new Set(ignore)].sort() : undefined };
  const header = JSON.stringify({ checkpoint: 'knowing', format: FORMAT, model, version, ...options });
  const file = await begin(path, header).catch((cause) => failed(path, cause));
  const input = createReadStream(path, { start: header.length + 1 });
  try {
    const recorded = createInterface({ input })[Symbol.asyncIterator]();
    const replay = replayOrRecord(path, file, recorded, header.length);
    return await job({
      ...session,
      checkMany: (pairs) => replay(pairs, () => session.checkMany(pairs)),
      async embed(texts, by = session.model) {
        const call = by.id === model ? texts : [by.id, by.version, texts];
        return (await replay(call, async () => (await session.embed(texts, by)).map(encodeVector))).map(decodeVector);
      },
    });
  } finally {
    input.destroy();
    await file.close();
  }
}
