import { stringify } from 'lossless-json';
import { DEFAULT_TOP_N, type Matches } from '../../core/tasks/match.ts';
import { acceptText } from '../../core/text/clean.ts';
import type { Client } from '../../library/client.ts';
import { displayName } from '../../node/inputs.ts';
import { plainText } from '../../tables/output.ts';
import { fileError } from '../../tables/source.ts';
import type { TextFileOptions } from '../../tables/texts.ts';
import { print, printLines } from '../terminal/streams.ts';
import { figure, printable, warningLine } from '../terminal/text.ts';
import { type GlobalFlags, openService } from './scorer.ts';
import { tellTerms } from './terms.ts';
import { readTextRows, type TextRow, type TextRows } from './text-rows.ts';

interface MatchFlags extends GlobalFlags, TextFileOptions {
  in: string;
  top?: number;
  json?: boolean;
}

/** A server has no vectors of this list, so it scores every entry. */
async function askServer(client: Client, text: string, texts: string[], flags: MatchFlags): Promise<Matches> {
  const ranked = await client.rank(text, texts, { topN: flags.top ?? DEFAULT_TOP_N });
  const [{ threshold, model, version }] = ranked;
  const matches = ranked
    .filter(({ paraphrase }) => paraphrase)
    .map(({ index, score, evidence }) => ({ index, text: texts[index], score, evidence }));
  const warnings = ranked.flatMap((one) => one.warnings).filter((code) => code !== 'literal_mismatch');
  return { matches, threshold, model, version, warnings: [...new Set(warnings)] };
}

/** Matches by the index of the row, so that a bad row keeps its place. */
async function findMatches(text: string, { texts, places }: TextRows, flags: MatchFlags): Promise<Matches> {
  if (places.length === 0) throw fileError(displayName(flags.in), 'it has no text to match against.');
  const service = await openService(flags);
  const result =
    'runtime' in service
      ? await service.collection(texts).match(text, { topN: flags.top })
      : await askServer(service, text, texts, flags);
  await tellTerms(service, [result]);
  return { ...result, matches: result.matches.map((match) => ({ ...match, index: places[match.index] })) };
}

/** The rest of a text's row, such as an FAQ's answer. */
export const rowLines = (values: Record<string, unknown>, text: string): string[] =>
  Object.entries(values)
    .filter(([, value]) => value !== text && value !== '')
    .map(([name, value]) => `       ${printable(name)}: ${printable(plainText(value ?? 'null'))}`);

function matchLines(rows: TextRow[], { matches, warnings }: Matches): string[] {
  const found = matches.flatMap(({ index, text, score }) => [
    `${figure(score)}  line ${rows[index].line}: ${printable(text)}`,
    ...rowLines(rows[index].values, text),
  ]);
  return [...(found.length > 0 ? found : ['No match.']), ...warnings.map(warningLine)];
}

export async function matchFile(text: string, flags: MatchFlags): Promise<void> {
  acceptText(text, 'the text');
  const list = await readTextRows(flags.in, flags);
  const { rows } = list;
  const result = await findMatches(text, list, flags);
  if (!flags.json) return printLines(matchLines(rows, result));
  const matches = result.matches.map((match) => ({
    ...match,
    line: rows[match.index].line,
    row: rows[match.index].values,
  }));
  await print(`${stringify({ ...result, matches })}\n`);
}
