import { extname } from 'node:path';
import { KnowingError } from '../../core/errors.ts';
import type { DuplicateGroup, Duplicates } from '../../core/tasks/dedupe.ts';
import type { DuplicatePairs } from '../../core/tasks/duplicate-pairs.ts';
import type { DedupeCallOptions } from '../../library/library.ts';
import { replaceFile } from '../../node/outputs.ts';
import { type OutputFormat, rowFormatter } from '../../tables/output.ts';
import type { Parsed } from '../../tables/parsed.ts';
import { openTexts, type TextFileOptions } from '../../tables/texts.ts';
import { withProgress } from '../terminal/progress.ts';
import { printJson, printLines, reportBadRow } from '../terminal/streams.ts';
import { counted, figure, shown, warningLine } from '../terminal/text.ts';
import { type GlobalFlags, openLibrary, openService } from './scorer.ts';
import { type Service, tellTermsOfSearch } from './terms.ts';

interface DedupeFlags extends GlobalFlags, TextFileOptions {
  json?: boolean;
  pairs?: boolean;
  kept?: string;
  removed?: string;
  checkpoint?: string;
}

type TextRow = Parsed<string>;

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

/** Runs a search on the good rows' texts. `places` leads back to the rows, among which a bad one keeps its place. */
async function search<Found>(
  rows: TextRow[],
  { checkpoint, model }: DedupeFlags,
  service: Service,
  find: (texts: string[], options: Omit<DedupeCallOptions, 'glossary'>) => Promise<Found>,
): Promise<{ found: Found; places: number[] }> {
  const places = rows.flatMap(({ item }, index) => (item === undefined ? [] : [index]));
  const texts = rows.flatMap(({ item }) => item ?? []);
  const found = await withProgress('text', (advance) =>
    find(texts, { checkpoint, onProgress: (done, total) => advance(done, done / total) }),
  );
  await tellTermsOfSearch(service, texts, model);
  return { found, places };
}

async function findGroups(rows: TextRow[], flags: DedupeFlags): Promise<Duplicates> {
  if (rows.every(({ problem }) => problem)) return { groups: [], warnings: [] };
  const service = await openService(flags);
  const { found, places } = await search<Duplicates>(rows, flags, service, service.dedupe).catch(refuseTooMany);
  const groups = found.groups.map(({ keep, duplicates }) => ({
    keep: places[keep],
    duplicates: duplicates.map(({ index, score }) => ({ index: places[index], score })),
  }));
  return { ...found, groups };
}

async function findPairs(rows: TextRow[], flags: DedupeFlags): Promise<DuplicatePairs> {
  const library = await openLibrary(flags);
  const { found, places } = await search(rows, flags, library, library.duplicatePairs);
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

const described = ({ line, item }: TextRow): string => `line ${line}: ${shown(item as string)}`;

function pairLines(rows: TextRow[], { pairs, warnings }: DuplicatePairs): string[] {
  return [
    ...pairs.flatMap(({ first, second, score }) => [
      `${figure(score)}  ${described(rows[first])}`,
      `       ${described(rows[second])}`,
      '',
    ]),
    `${counted(pairs.length, 'pair')} among ${counted(rows.length, 'row')}.`,
    ...warnings.map(warningLine),
  ];
}

function groupLines(rows: TextRow[], { groups, warnings }: Duplicates): string[] {
  const removed = groups.reduce((sum, { duplicates }) => sum + duplicates.length, 0);
  return [
    ...groups.flatMap(({ keep, duplicates }) => [
      `keep   ${described(rows[keep])}`,
      ...duplicates.map(({ index, score }) => `${figure(score)}  ${described(rows[index])}`),
      '',
    ]),
    `${counted(removed, 'duplicate')} in ${counted(groups.length, 'group')}, among ${counted(rows.length, 'row')}.`,
    ...warnings.map(warningLine),
  ];
}

export async function dedupeFile(path: string, flags: DedupeFlags): Promise<void> {
  const { kept, removed, checkpoint, url } = flags;
  if (url !== undefined && (checkpoint !== undefined || flags.pairs)) {
    const flag = flags.pairs ? '--pairs' : '--checkpoint';
    throw new KnowingError('invalid_field', `${flag} is for work on this machine. Drop it, or drop --url.`);
  }
  const table = await openTexts(path, flags);
  const rows: TextRow[] = [];
  for await (const row of table.rows) {
    if (row.problem) reportBadRow(path, `line ${row.line}: ${row.problem}`);
    rows.push(row);
  }
  if (flags.pairs) {
    const found = await findPairs(rows, flags);
    return flags.json ? printJson(found) : printLines(pairLines(rows, found));
  }
  const result = await findGroups(rows, flags);
  // Objects of JSON Lines may differ in their keys.
  const columns = [...new Set([...table.columns, ...rows.flatMap(({ values }) => Object.keys(values))])];
  const outputs = [
    [kept, keptRows],
    [removed, removedRows],
  ] as const;
  // Standard output comes last, because a reader that closes the pipe ends the process.
  for (const [file, rowsOf] of kept?.startsWith('/dev/') ? outputs.toReversed() : outputs) {
    if (file) await replaceFile(file, rowsOf(file, columns, rows, result.groups));
  }
  await (flags.json ? printJson(result) : printLines(groupLines(rows, result)));
}
