import { extname } from 'node:path';
import { KnowingError } from '../../core/errors.ts';
import { type OutputFormat, rowFormatter } from '../../core/files/output.ts';
import type { Parsed } from '../../core/files/parsed.ts';
import type { DuplicateGroup, Duplicates } from '../../core/tasks/dedupe.ts';
import { checkTargets, writeTarget } from '../files/targets.ts';
import { openTexts, type TextFileOptions } from '../files/texts.ts';
import { withProgress } from '../terminal/progress.ts';
import { printJson, printLines, reportBadRow } from '../terminal/streams.ts';
import { counted, figure, shown, warningLine } from '../terminal/text.ts';
import { type GlobalFlags, openScorer } from './scorer.ts';

interface DedupeFlags extends GlobalFlags, TextFileOptions {
  json?: boolean;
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

/** Groups by the index of the row, so that a bad row keeps its place. */
async function findDuplicates(rows: TextRow[], flags: DedupeFlags): Promise<Duplicates> {
  const places = rows.flatMap(({ item }, index) => (item === undefined ? [] : [index]));
  if (places.length === 0) return { groups: [], warnings: [] };
  const texts = rows.flatMap(({ item }) => item ?? []);
  const scorer = await openScorer(flags);
  const result = await withProgress('text', (advance) =>
    scorer.dedupe(texts, { checkpoint: flags.checkpoint, onProgress: (done, total) => advance(done, done / total) }),
  ).catch(refuseTooMany);
  const groups = result.groups.map(({ keep, duplicates }) => ({
    keep: places[keep],
    duplicates: duplicates.map(({ index, score }) => ({ index: places[index], score })),
  }));
  return { ...result, groups };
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

function groupLines(rows: TextRow[], { groups, warnings }: Duplicates): string[] {
  const described = (index: number): string => `line ${rows[index].line}: ${shown(rows[index].item as string)}`;
  const removed = groups.reduce((sum, { duplicates }) => sum + duplicates.length, 0);
  return [
    ...groups.flatMap(({ keep, duplicates }) => [
      `keep   ${described(keep)}`,
      ...duplicates.map(({ index, score }) => `${figure(score)}  ${described(index)}`),
      '',
    ]),
    `${counted(removed, 'duplicate')} in ${counted(groups.length, 'group')}, among ${counted(rows.length, 'row')}.`,
    ...warnings.map(warningLine),
  ];
}

export async function dedupeFile(path: string, flags: DedupeFlags): Promise<void> {
  const { kept, removed, checkpoint, url } = flags;
  if (checkpoint !== undefined && url !== undefined) {
    throw new KnowingError('invalid_field', '--checkpoint is for work on this machine. Drop it, or drop --url.');
  }
  for (const input of [path, flags.glossary].filter((file) => file !== undefined)) {
    await checkTargets(input, { '--kept': kept, '--removed': removed, '--checkpoint': checkpoint });
  }
  const table = await openTexts(path, flags);
  const rows: TextRow[] = [];
  for await (const row of table.rows) {
    if (row.problem) reportBadRow(path, `line ${row.line}: ${row.problem}`);
    rows.push(row);
  }
  const result = await findDuplicates(rows, flags);
  // Objects of JSON Lines may differ in their keys.
  const columns = [...new Set([...table.columns, ...rows.flatMap(({ values }) => Object.keys(values))])];
  if (kept) await writeTarget(kept, keptRows(kept, columns, rows, result.groups));
  if (removed) await writeTarget(removed, removedRows(removed, columns, rows, result.groups));
  await (flags.json ? printJson(result) : printLines(groupLines(rows, result)));
}
