import { extname } from 'node:path';
import { KnowingError } from '../../core/errors.ts';
import type { DuplicateGroup, Duplicates } from '../../core/tasks/dedupe.ts';
import type { DuplicatePairs } from '../../core/tasks/duplicate-pairs.ts';
import type { DedupeCallOptions } from '../../library/library.ts';
import { replaceFile } from '../../node/outputs.ts';
import { type OutputFormat, rowFormatter } from '../../tables/output.ts';
import type { TextFileOptions } from '../../tables/texts.ts';
import { withProgress } from '../terminal/progress.ts';
import { printJson, printLines } from '../terminal/streams.ts';
import { countOf, figure, printable, warningLine } from '../terminal/text.ts';
import { type GlobalFlags, openLibrary, openService } from './scorer.ts';
import { type Service, tellTermsOfSearch } from './terms.ts';
import { readTextRows, type TextRow, type TextRows } from './text-rows.ts';

interface DedupeFlags extends GlobalFlags, TextFileOptions {
  json?: boolean;
  pairs?: boolean;
  kept?: string;
  removed?: string;
  checkpoint?: string;
}

const FORMATS: Record<string, OutputFormat> = { '.csv': 'csv', '.tsv': 'tsv', '.jsonl': 'jsonl', '.ndjson': 'jsonl' };
const REMOVED_COLUMNS = ['line', 'duplicate_of_line', 'duplicate_of', 'score'];

const formatOf = (path: string): OutputFormat | undefined => FORMATS[extname(path).toLowerCase()];

function refuseTooMany(error: unknown): never {
  if ((error as { status?: number }).status !== 413) throw error;
  const message =
    'The file is more than the server takes in one request, and in parts duplicates between them would be missed. ' +
    `Run without --url, which has no limit. The server said: ${(error as Error).message}`;
  throw new KnowingError('invalid_field', message, { cause: error });
}

async function search<Found>(
  texts: string[],
  { checkpoint, model }: DedupeFlags,
  service: Service,
  find: (texts: string[], options: Omit<DedupeCallOptions, 'glossary'>) => Promise<Found>,
): Promise<Found> {
  const found = await withProgress('text', (advance) =>
    find(texts, { checkpoint, onProgress: (done, total) => advance(done, done / total) }),
  );
  await tellTermsOfSearch(service, texts, model);
  return found;
}

async function findGroups({ texts, places }: TextRows, flags: DedupeFlags): Promise<Duplicates> {
  if (texts.length === 0) return { groups: [], warnings: [] };
  const service = await openService(flags);
  const found = await search<Duplicates>(texts, flags, service, service.dedupe).catch(refuseTooMany);
  const groups = found.groups.map(({ keep, duplicates }) => ({
    keep: places[keep],
    duplicates: duplicates.map(({ index, score }) => ({ index: places[index], score })),
  }));
  return { ...found, groups };
}

async function findPairs({ texts, places }: TextRows, flags: DedupeFlags): Promise<DuplicatePairs> {
  const library = await openLibrary(flags);
  const found = await search(texts, flags, library, library.duplicatePairs);
  const pairs = found.pairs.map(({ first, second, score }) => ({
    first: places[first],
    second: places[second],
    score,
  }));
  return { ...found, pairs };
}

/** With no extension to say otherwise, texts alone stay plain lines, and rows with more stay whole as CSV. */
function* keptRows(path: string, columns: string[], rows: TextRow[], groups: DuplicateGroup[]): Generator<string> {
  const removed = new Set(groups.flatMap(({ duplicates }) => duplicates.map(({ index }) => index)));
  const kept = rows.filter((_, index) => !removed.has(index)).map(({ values }) => values);
  const cells = kept.map((values) => Object.values(values));
  const isLine = (row: unknown[]): boolean => row.length === 1 && typeof row[0] === 'string' && !/[\r\n]/.test(row[0]);
  if (!formatOf(path) && cells.every(isLine)) return yield* cells.map(([text]) => `${text}\n`);
  const { header, format } = rowFormatter(formatOf(path) ?? 'csv', columns, []);
  yield header;
  for (const values of kept) yield format(values, {});
}

function* removedRows(path: string, columns: string[], rows: TextRow[], groups: DuplicateGroup[]): Generator<string> {
  const { header, format } = rowFormatter(formatOf(path) ?? 'csv', columns, REMOVED_COLUMNS);
  yield header;
  for (const { keep, duplicates } of groups) {
    for (const { index, score } of duplicates) {
      const { values, line } = rows[index];
      yield format(values, { line, duplicate_of_line: rows[keep].line, duplicate_of: rows[keep].item, score });
    }
  }
}

const rowLine = ({ line, item }: TextRow): string => `line ${line}: ${printable(item as string)}`;

function pairLines(rows: TextRow[], { pairs, warnings }: DuplicatePairs): string[] {
  return [
    ...pairs.flatMap(({ first, second, score }) => [
      `${figure(score)}  ${rowLine(rows[first])}`,
      `       ${rowLine(rows[second])}`,
      '',
    ]),
    `${countOf(pairs.length, 'pair')} among ${countOf(rows.length, 'row')}.`,
    ...warnings.map(warningLine),
  ];
}

function groupLines(rows: TextRow[], { groups, warnings }: Duplicates): string[] {
  const removed = groups.reduce((sum, { duplicates }) => sum + duplicates.length, 0);
  return [
    ...groups.flatMap(({ keep, duplicates }) => [
      `keep   ${rowLine(rows[keep])}`,
      ...duplicates.map(({ index, score }) => `${figure(score)}  ${rowLine(rows[index])}`),
      '',
    ]),
    `${countOf(removed, 'duplicate')} in ${countOf(groups.length, 'group')}, among ${countOf(rows.length, 'row')}.`,
    ...warnings.map(warningLine),
  ];
}

export async function dedupeFile(path: string, flags: DedupeFlags): Promise<void> {
  const { kept, removed, checkpoint, url } = flags;
  if (url !== undefined && (checkpoint !== undefined || flags.pairs)) {
    const flag = flags.pairs ? '--pairs' : '--checkpoint';
    throw new KnowingError('invalid_field', `${flag} is for work on this machine. Drop it, or drop --url.`);
  }
  const file = await readTextRows(path, flags);
  const { columns, rows } = file;
  if (flags.pairs) {
    const found = await findPairs(file, flags);
    return flags.json ? printJson(found) : printLines(pairLines(rows, found));
  }
  const result = await findGroups(file, flags);
  const outputs = [
    [kept, keptRows],
    [removed, removedRows],
  ] as const;
  // Standard output comes last, because a reader that closes the pipe ends the process.
  for (const [output, rowsOf] of kept?.startsWith('/dev/') ? outputs.toReversed() : outputs) {
    if (output) await replaceFile(output, rowsOf(output, columns, rows, result.groups));
  }
  await (flags.json ? printJson(result) : printLines(groupLines(rows, result)));
}
