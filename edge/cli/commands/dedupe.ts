import { KnowingError } from '../../core/errors.ts';
import type { Duplicates } from '../../core/tasks/dedupe.ts';
import type { Row } from '../../core/tasks/rows.ts';
import { isBlank } from '../../core/text/clean.ts';
import type { DedupeCallOptions } from '../../library/library.ts';
import { displayName } from '../../node/inputs.ts';
import { replaceFile } from '../../node/outputs.ts';
import { type Findings, findingLines, type ShownRow } from '../report/duplicates.ts';
import { withProgress } from '../terminal/progress.ts';
import { printJson, printLines } from '../terminal/streams.ts';
import { type Input, type InputFlags, readInput, readOther } from './dedupe/inputs.ts';
import { writeKept, writeRemoved } from './dedupe/outputs.ts';
import { type GlobalFlags, openLibrary, openService } from './scorer.ts';
import { type Service, tellTermsOfSearch } from './terms.ts';

interface DedupeFlags extends GlobalFlags, InputFlags {
  json?: boolean;
  pairs?: boolean;
  kept?: string;
  removed?: string;
  report?: string;
  checkpoint?: string;
}

/** What `--json` prints, where an index counts bad rows too, and the same for people. */
type Found = Pick<Findings, 'kind' | 'groups' | 'other'> & { json: Pick<Findings, 'warnings'> };

const refusal = (message: string, cause?: unknown): KnowingError =>
  new KnowingError('invalid_field', message, { cause });
const localOnly = (what: string): KnowingError =>
  refusal(`${what} is for work on this machine. Drop it, or drop --url.`);

const cellsOf = ({ texts }: Input): Row[] => texts.map(({ cells }) => cells);
const rowAt = ({ rows }: Input, index: number): ShownRow => rows[index] as ShownRow;

function refuseTooMany(error: unknown): never {
  if ((error as { status?: number }).status !== 413) throw error;
  const message =
    'The file is more than the server takes in one request, and in parts duplicates between them would be missed. ' +
    `Run without --url, which has no limit. The server said: ${(error as Error).message}`;
  throw refusal(message, error);
}

async function search<Result>(
  input: Input,
  { checkpoint, model }: DedupeFlags,
  service: Service,
  find: (rows: Row[], options: Omit<DedupeCallOptions, 'glossary'>) => Promise<Result>,
): Promise<Result> {
  const found = await withProgress('text', (advance) =>
    find(cellsOf(input), { checkpoint, onProgress: (done, total) => advance(done, done / total) }),
  );
  const texts = cellsOf(input)
    .flat()
    .filter((text) => !isBlank(text));
  await tellTermsOfSearch(service, texts, model);
  return found;
}

async function searchGroups(input: Input, flags: DedupeFlags): Promise<Duplicates> {
  if (input.texts.length === 0) return { groups: [], warnings: [] };
  const isPlain = cellsOf(input).every((cells) => typeof cells === 'string');
  if (flags.url !== undefined && !isPlain)
    throw refusal('A server compares one text a row. Name it with --text, or drop --url.');
  const service = await openService(flags);
  return search<Duplicates>(input, flags, service, (rows, options) => service.dedupe(rows as string[], options)).catch(
    refuseTooMany,
  );
}

async function findGroups(input: Input, flags: DedupeFlags): Promise<Found> {
  const found = await searchGroups(input, flags);
  const groups = found.groups.map(({ keep, duplicates }) => ({
    keep: input.places[keep],
    duplicates: duplicates.map(({ index, score }) => ({ index: input.places[index], score })),
  }));
  const shown = groups.map(({ keep, duplicates }) => ({
    first: rowAt(input, keep),
    duplicates: duplicates.map(({ index, score }) => ({ row: rowAt(input, index), score })),
  }));
  const json = { ...found, groups };
  return { kind: 'groups', json, groups: shown };
}

const twoRows = (first: ShownRow, row: ShownRow, score: number): Findings['groups'][number] => ({
  first,
  duplicates: [{ row, score }],
});

async function findPairs(input: Input, flags: DedupeFlags): Promise<Found> {
  const library = await openLibrary(flags);
  const found = await search(input, flags, library, library.duplicatePairs);
  const { places } = input;
  const pairs = found.pairs.map(({ first, second, score }) => ({
    first: places[first],
    second: places[second],
    score,
  }));
  const groups = pairs.map(({ first, second, score }) => twoRows(rowAt(input, first), rowAt(input, second), score));
  const json = { ...found, pairs };
  return { kind: 'pairs', json, groups };
}

async function findLeaks(input: Input, path: string, flags: DedupeFlags): Promise<Found> {
  const other = await readOther(path, input, flags);
  const library = await openLibrary(flags);
  const found = await search(input, flags, library, (rows, options) =>
    library.duplicatesAgainst(rows, cellsOf(other), options),
  );
  const matches = found.matches.map(({ index, against, score }) => ({
    index: input.places[index],
    against: other.places[against],
    score,
  }));
  const groups = matches.map(({ index, against, score }) => twoRows(rowAt(other, against), rowAt(input, index), score));
  const json = { matches, warnings: found.warnings };
  return { kind: 'leaks', json, groups, other: displayName(path) };
}

function checkFlags(path: string, flags: DedupeFlags): void {
  const local = (['pairs', 'against', 'checkpoint'] as const).find((flag) => flags[flag] !== undefined);
  if (local && flags.url !== undefined) throw localOnly(`--${local}`);
  if (path === '-' && flags.against === '-') throw refusal('Only one of the two files can be standard input.');
  if (flags.against === undefined && (flags.againstText ?? flags.againstSheet) !== undefined) {
    throw refusal('--against-text and --against-sheet need --against FILE.');
  }
}

export async function dedupeFile(path: string, flags: DedupeFlags): Promise<void> {
  checkFlags(path, flags);
  const { kept, removed, report, against } = flags;
  const input = await readInput(path, flags);
  const find = flags.pairs ? findPairs : findGroups;
  const { json, ...found } = await (against === undefined ? find(input, flags) : findLeaks(input, against, flags));
  const findings = { ...found, name: displayName(path), rows: input.rows.length, warnings: json.warnings };
  if (report) await replaceFile(report, (await import('../report/duplicates-page.ts')).duplicatesPage(findings));
  const outputs = [
    [kept, writeKept],
    [removed, writeRemoved],
  ] as const;
  // Standard output comes last, because a reader that closes the pipe ends the process.
  for (const [output, write] of kept?.startsWith('/dev/') ? outputs.toReversed() : outputs) {
    if (output) await write(output, input, findings);
  }
  await (flags.json ? printJson(json) : printLines(findingLines(findings)));
}
