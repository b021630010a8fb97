// A checkpoint is JSON Lines: a header, then one line for each pair that a job checked and each batch that it embedded.
//
//   {"checkpoint":"knowing","format":1,"model":…,"version":…,"verify":…,"strict":…,"glossary":<its hash, if any>,
//    "ignore":<if any>}
//   {"call":<hash of the arguments>,"results":[…]}
//
// A job that runs again is answered from the file wherever it asks the same, in whatever order.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { KnowingError } from '../core/errors.ts';
import type { CheckOptions, Pair, Session, Verdict } from '../core/types.ts';
import { reasonOf } from '../node/inputs.ts';

const FORMAT = 1;
const MARK = '{"checkpoint":"knowing"';

interface Entry {
  call: string;
  results: unknown[];
}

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

function entryOf(line: string): Entry | undefined {
  try {
    const entry = JSON.parse(line);
    return Array.isArray(entry.results) ? entry : undefined;
  } catch {
    return undefined;
  }
}

/** The results by their call. Each entry starts with its line end, so one that a kill cut short is not JSON, and goes. */
async function readEntries(path: string, file: FileHandle, start: number): Promise<Map<string, unknown[]>> {
  const recorded = new Map<string, unknown[]>();
  const input = createReadStream(path, { start: start + 1 });
  let end = start;
  for await (const line of createInterface({ input })) {
    const entry = entryOf(line);
    if (!entry) break;
    recorded.set(entry.call, entry.results);
    end += 1 + Buffer.byteLength(line);
  }
  input.destroy();
  await file.truncate(end);
  return recorded;
}

const singly = <T>(items: readonly T[]): T[][] => items.map((item) => [item]);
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
  try {
    const recorded = await readEntries(path, file, header.length).catch((cause) => failed(path, cause));

    /** The results of each call. `compute` is given together all the calls that the file lacks. */
    async function answer<Call, Result>(
      calls: Call[],
      compute: (missing: Call[]) => Promise<Result[][]>,
    ): Promise<Result[][]> {
      const keys = calls.map(hashOf);
      const found = keys.map((key) => recorded.get(key) as Result[]);
      for (const key of keys) recorded.delete(key);
      const missing = [...keys.keys()].filter((at) => !found[at]);
      if (missing.length === 0) return found;
      const fresh = await compute(missing.map((at) => calls[at]));
      for (const [order, at] of missing.entries()) found[at] = fresh[order];
      const lines = missing.map((at) => `\n${JSON.stringify({ call: keys[at], results: found[at] })}`);
      await file.appendFile(lines.join('')).catch((cause) => failed(path, cause));
      return found;
    }

    return await job({
      ...session,
      async checkMany(pairs) {
        const check = async (missing: Pair[][]): Promise<Verdict[][]> =>
          singly(await session.checkMany(missing.flat()));
        return (await answer(singly(pairs), check)).flat();
      },
      async embed(texts, by = session.model) {
        const call = by.id === model ? texts : [by.id, by.version, texts];
        const [vectors] = await answer([call], async () => [(await session.embed(texts, by)).map(encodeVector)]);
        return vectors.map(decodeVector);
      },
    });
  } finally {
    await file.close();
  }
}
