import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sum } from 'es-toolkit/math';
import { z } from 'zod';
import { type FileList, fileListSchema, readManifest, sha256 } from '../../edge/core/artifacts/files.ts';
import { ANALYSER_VERSION } from '../../edge/core/knowledge/analyser.ts';
import { hashTerm } from '../../edge/core/knowledge/postings.ts';
import { describeFile } from '../../edge/node/hashes.ts';
import { replaceFolder } from '../../edge/node/outputs.ts';
import type { IndexedArticle } from './article.ts';
import { ByteWriter } from './byte-writer.ts';
import { REDIRECTS_FILE, writeRedirects } from './redirects.ts';
import { type Runs, writeRuns } from './runs.ts';
import type { Redirects, Skip } from './sources/page.ts';

/*
 * A part indexes as many outlines as fit in memory, numbered from the shortest. Its files hold frames.
 *
 *     outlines.bin   a frame for each outline, in order: its record, as in a pack
 *     postings.bin   a frame for each term, by rising hash:   ┌ varint hash ┬ string term ┬ sized runs ┐
 *     redirects.bin  see ./redirects.ts; a part of the first release has none
 */
const PART_FORMAT = 1;

const summarySchema = z.object({
  format: z.literal(PART_FORMAT),
  analyser: z.literal(ANALYSER_VERSION),
  lengths: z.array(z.object({ length: z.int(), count: z.int() })),
  /** How many entries were left out for each reason, and the first of them. */
  skipped: z.record(z.string(), z.object({ count: z.int(), first: z.string() })),
  files: fileListSchema,
});
export type Part = z.infer<typeof summarySchema> & { folder: string };

export interface PartBuilder {
  add(article: IndexedArticle): void;
  skip(skip: Skip): void;
  /** The folder appears whole or not at all, so an interrupted build can trust the parts that it finds. */
  write(folder: string): Promise<Part>;
}

interface Indexed {
  length: number;
  record: Uint8Array;
  /** Term numbers and their frequencies, alternately. */
  postings: Uint32Array;
}

export function createPart(): PartBuilder {
  const vocabulary = new Map<string, number>();
  const entries: Indexed[] = [];
  const skipped: Part['skipped'] = {};
  const redirects: Redirects[] = [];
  return {
    add({ frequencies, names = new Map(), record }) {
      const postings = new Uint32Array(2 * (frequencies.size + names.size));
      let at = 0;
      for (const [term, frequency] of [...frequencies, ...names]) {
        const number = vocabulary.get(term) ?? vocabulary.size;
        if (number === vocabulary.size) vocabulary.set(term, number);
        postings[at++] = number;
        postings[at++] = frequency;
      }
      entries.push({ length: sum([...frequencies.values()]), record, postings });
    },
    skip({ skipped: reason, where, redirects: left }) {
      if (left) redirects.push(left);
      skipped[reason] ??= { count: 0, first: where };
      skipped[reason].count++;
    },
    async write(folder) {
      entries.sort((a, b) => a.length - b.length);
      const outlines = new ByteWriter();
      for (const { record } of entries) outlines.uint32(record.length).raw(record);
      const lengths = Array.from(
        Map.groupBy(entries, (entry) => entry.length),
        ([length, group]) => ({ length, count: group.length }),
      );
      const contents = {
        'outlines.bin': outlines.bytes,
        'postings.bin': invert(entries, [...vocabulary.keys()]),
        [REDIRECTS_FILE]: writeRedirects(redirects),
      };
      return savePart(folder, contents, { lengths, skipped });
    },
  };
}

function invert(entries: Indexed[], terms: string[]): Uint8Array {
  const lists = terms.map((): number[] => []);
  for (const [outline, { postings }] of entries.entries()) {
    for (let at = 0; at < postings.length; at += 2) lists[postings[at]].push(outline, postings[at + 1]);
  }
  const hashes = terms.map(hashTerm);
  const [file, frame, runs] = [new ByteWriter(), new ByteWriter(), new ByteWriter()];
  for (const term of [...terms.keys()].sort((a, b) => hashes[a] - hashes[b])) {
    writeRuns(runs.clear(), groupByFrequency(lists[term]));
    const { bytes } = frame.clear().varint(hashes[term]).string(terms[term]).sized(runs.bytes);
    file.uint32(bytes.length).raw(bytes);
  }
  return file.bytes;
}

function groupByFrequency(list: number[]): Runs {
  const runs = new Map<number, number[]>();
  for (let at = 0; at < list.length; at += 2) {
    const run = runs.get(list[at + 1]);
    if (run) run.push(list[at]);
    else runs.set(list[at + 1], [list[at]]);
  }
  return runs;
}

async function savePart(
  folder: string,
  contents: Record<string, Uint8Array>,
  counts: Pick<Part, 'lengths' | 'skipped'>,
): Promise<Part> {
  const files: FileList = {};
  const summary = { format: PART_FORMAT, analyser: ANALYSER_VERSION, ...counts, files } as const;
  await replaceFolder(folder, async (draft) => {
    for (const [name, bytes] of Object.entries(contents)) {
      await writeFile(join(draft, name), bytes);
      files[name] = { bytes: bytes.length, sha256: await sha256(bytes) };
    }
    await writeFile(join(draft, 'part.json'), JSON.stringify(summary));
  });
  return { ...summary, folder };
}

/** Reads a part's summary and checks its files, which may have come from another machine. */
export async function readPart(folder: string): Promise<Part> {
  const summary = await readManifest((path) => readFile(path), join(folder, 'part.json'), summarySchema, PART_FORMAT);
  for (const name of ['outlines.bin', 'postings.bin', ...(summary.files[REDIRECTS_FILE] ? [REDIRECTS_FILE] : [])]) {
    if ((await describeFile(join(folder, name))).sha256 !== summary.files[name]?.sha256) {
      throw new Error(`${join(folder, name)} is damaged. Delete ${folder} and run its job again.`);
    }
  }
  return { ...summary, folder };
}
