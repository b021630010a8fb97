import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { readManifest } from '../../edge/core/artifacts/files.ts';
import { ANALYSER_VERSION } from '../../edge/core/knowledge/analyser.ts';
import { type ArticleOptions, indexArticle } from './article.ts';
import { termsAmong } from './only-terms.ts';
import { createPart, readPart } from './part.ts';
import { toArticle } from './sources/lead.ts';
import type { Entry } from './sources/page.ts';
import { readSources, type SourceFile } from './sources/sources.ts';

const JOB_FORMAT = 1;
const JOB_FILE = 'job.json';
/** Rises when the same input would give other names, so that no older part is reused. */
const NAMES_VERSION = 1;

/** A part is built in memory, so these bound it. */
const PART_PAGES = 20_000;
const PART_CHARACTERS = 48_000_000;

const jobSchema = z.object({
  format: z.literal(JOB_FORMAT),
  /** A hash of all that was read. Jobs with the same one are shares of the same work. */
  input: z.string(),
  share: z.object({ number: z.int(), of: z.int() }),
  sources: z.array(z.string()),
  settings: z.object({
    encoder: z.string().nullable(),
    dimensions: z.int(),
    withText: z.boolean(),
    urlPrefix: z.string().optional(),
    onlyTerms: z.boolean().optional(),
  }),
  parts: z.array(z.object({ position: z.int(), name: z.string().regex(/^part-\w+$/) })),
});
export type Job = z.infer<typeof jobSchema> & { folder: string };

export interface JobOptions extends ArticleOptions {
  sources: string[];
  /** Leaves out people, places and works, and keeps one article of a title. */
  onlyTerms?: boolean;
  /** Builds every `of`th part, starting with the `number`th, from 1. */
  share: Job['share'];
  /** Hears how much of the input, from 0 to 1, is done. */
  onProgress?: (done: number) => void;
}

/**
 * Indexes the files, or one share of them, into parts in `folder`. A part is named by a hash of what goes into it, so a
 * second run reuses exactly those that are still right.
 */
export async function runJob(
  files: readonly SourceFile[],
  folder: string,
  options: JobOptions,
): Promise<Job & { reused: number }> {
  const { encoder, withText = false, urlPrefix, onlyTerms, share, sources, onProgress } = options;
  const settings = {
    encoder: encoder?.name ?? null,
    dimensions: encoder?.dimensions ?? 0,
    withText,
    urlPrefix,
    onlyTerms,
  };
  await prepareFolder(folder);
  const input = createHash('sha256');
  const parts: Job['parts'] = [];
  let reused = 0;

  for await (const { position, entries, from, to } of partInputs(files, onlyTerms)) {
    const name = partName([ANALYSER_VERSION, NAMES_VERSION, settings, position, ...entries]);
    input.update(name);
    if (position % share.of === share.number - 1) {
      const part = join(folder, name);
      if (existsSync(part) && (await readPart(part).catch(() => false))) reused++;
      else await writePart(entries, part, options, (done) => onProgress?.(from + done * (to - from)));
      parts.push({ position, name });
    }
    onProgress?.(to);
  }

  const job = { format: JOB_FORMAT, input: input.digest('hex'), share, sources, settings, parts } as const;
  for (const name of await readdir(folder)) {
    if (!parts.some((part) => part.name === name)) await rm(join(folder, name), { recursive: true });
  }
  await writeFile(join(folder, JOB_FILE), JSON.stringify(job, null, 1));
  return { ...job, folder, reused };
}

export async function readJob(folder: string): Promise<Job> {
  const path = join(folder, JOB_FILE);
  if (!existsSync(path)) throw new Error(`${folder} holds no finished job. Run its --job command to the end first.`);
  return { ...(await readManifest((file) => readFile(file), path, jobSchema, JOB_FORMAT)), folder };
}

async function prepareFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  if (!(await readdir(folder)).every((name) => name === JOB_FILE || /^part-[0-9a-f]{24}(\.partial)?$/.test(name))) {
    throw new Error(`${folder} holds files that are not parts of a pack. Name a new or empty folder.`);
  }
  await rm(join(folder, JOB_FILE), { force: true });
}

function partName(contents: unknown[]): string {
  const hash = createHash('sha256');
  for (const content of contents) hash.update(`${JSON.stringify(content)}\n`);
  return `part-${hash.digest('hex').slice(0, 24)}`;
}

/** The entries for one part, and the shares of the input at which they start and end. */
interface PartInput {
  position: number;
  entries: Entry[];
  from: number;
  to: number;
}

async function* partInputs(files: readonly SourceFile[], onlyTerms = false): AsyncGenerator<PartInput> {
  const total = files.reduce((sum, file) => sum + file.bytes, 0);
  let read = 0;
  let next: PartInput = { position: 0, entries: [], from: 0, to: 1 };
  let pages = 0;
  let characters = 0;
  const count = (bytes: number): void => {
    read += bytes;
  };
  const entries = readSources(files, count);
  for await (const entry of onlyTerms ? termsAmong(entries) : entries) {
    next.entries.push(entry);
    pages += 'skipped' in entry ? 0 : 1;
    characters += 'skipped' in entry ? 100 + entry.where.length : entry.body.length;
    if (pages < PART_PAGES && characters < PART_CHARACTERS) continue;
    const to = total === 0 ? 0 : Math.min(1, read / total);
    yield { ...next, to };
    next = { position: next.position + 1, entries: [], from: to, to: 1 };
    pages = characters = 0;
  }
  if (next.entries.length > 0) yield next;
}

async function writePart(
  entries: Entry[],
  folder: string,
  options: ArticleOptions,
  onProgress: (done: number) => void,
): Promise<void> {
  const part = createPart();
  for (const [i, entry] of entries.entries()) {
    const article = 'skipped' in entry ? entry : toArticle(entry);
    if ('skipped' in article) part.skip(article);
    else part.add(await indexArticle(article, options));
    if (i % 100 === 0) onProgress(i / entries.length);
  }
  await part.write(folder);
}
