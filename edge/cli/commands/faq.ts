// `match` and `eval` on an FAQ.
import { stringify } from 'lossless-json';
import { KnowingError } from '../../core/errors.ts';
import type { Faq, FaqEntry, FaqMatch } from '../../core/tasks/faq.ts';
import { acceptText } from '../../core/text/clean.ts';
import { displayName, openSource } from '../../node/inputs.ts';
import { type FaqOptions, readFaq, readMessages } from '../../tables/faq.ts';
import type { Parsed } from '../../tables/parsed.ts';
import type { Table } from '../../tables/rows.ts';
import { fileError } from '../../tables/source.ts';
import { evaluateAnswers, evaluationLines } from '../report/faq.ts';
import { withProgress } from '../terminal/progress.ts';
import { notify, print, printJson, printLines } from '../terminal/streams.ts';
import { countOf, figure, printable, warningLine } from '../terminal/text.ts';
import { rowLines } from './match.ts';
import { type GlobalFlags, openLibrary } from './scorer.ts';
import { tellTerms } from './terms.ts';
import { allRows } from './text-rows.ts';

interface FaqFlags extends GlobalFlags, FaqOptions {
  in: string;
  json?: boolean;
  top?: number;
  label?: string;
  precision?: number;
  mistakes: number;
}

type GoodRow = Parsed<FaqEntry> & { item: FaqEntry };

/** A file's bad rows are reported and left out. */
async function goodRows(path: string, table: Table<Parsed<FaqEntry>>): Promise<GoodRow[]> {
  const rows = (await allRows(path, table)).rows.filter((row): row is GoodRow => row.item !== undefined);
  if (rows.length === 0) throw fileError(displayName(path), 'it has no row that can be used.');
  return rows;
}

async function faqRows(flags: FaqFlags): Promise<GoodRow[]> {
  if (flags.url !== undefined) {
    throw new KnowingError('invalid_field', 'An FAQ in a file is fitted on this machine. Leave out --url.');
  }
  if (flags.strict)
    throw new KnowingError('invalid_field', 'An FAQ matches intents, not exact texts. Leave out --strict.');
  return goodRows(flags.in, await readFaq(await openSource(flags.in), flags));
}

async function openFaq(rows: GoodRow[], flags: FaqFlags): Promise<Faq> {
  const knowing = await openLibrary(flags);
  const faq = await knowing.faq(
    rows.map(({ item }) => item),
    { threshold: flags.threshold },
  );
  return {
    async match(text, options) {
      const result = await faq.match(text, options);
      await tellTerms(knowing, [result]);
      return result;
    },
  };
}

export async function matchInFaq(text: string, flags: FaqFlags): Promise<void> {
  acceptText(text, 'the text');
  const rows = await faqRows(flags);
  const result = await (await openFaq(rows, flags)).match(text, { topN: flags.top });
  const suggestions = result.suggestions.map((one) => {
    const { line, values } = rows.find(({ item }) => item.text === one.text && item.intent === one.intent) as GoodRow;
    return { ...one, line, row: values };
  });
  if (flags.json) return print(`${stringify({ ...result, suggestions })}\n`);
  const lines = suggestions.map(({ confidence, line, text, row }) => [
    `${figure(confidence)}  line ${line}: ${printable(text)}`,
    ...rowLines(row, text),
  ]);
  const [first, ...others] = lines;
  const found =
    result.intent === null
      ? ['Not covered. The nearest entries:', ...lines]
      : [first, ...(others.length > 0 ? ['', 'The next nearest:', ...others] : [])];
  await printLines([...found.flat(), ...result.warnings.map(warningLine)]);
}

/** A label that the FAQ lacks is out of scope, but may also be misspelt. */
function tellUnknown(messages: GoodRow[], intents: Set<string>): void {
  const unknown = [...new Set(messages.map(({ item }) => item.intent))].filter((one) => one && !intents.has(one));
  if (unknown.length === 0) return;
  const some = unknown.slice(0, 5).map((label) => `"${printable(label)}"`);
  notify(
    `note: the FAQ lacks ${countOf(unknown.length, 'label')}, whose messages count as out of scope: ${some.join(', ')}.`,
  );
}

export async function evaluateFaq(path: string, flags: FaqFlags): Promise<void> {
  const rows = await faqRows(flags);
  const messages = await goodRows(path, await readMessages(await openSource(path), flags));
  const intents = new Set(rows.map(({ item }) => item.intent));
  tellUnknown(messages, intents);
  const faq = await openFaq(rows, flags);
  const results: FaqMatch[] = [];
  await withProgress('message', async (advance) => {
    for (const { item } of messages)
      advance(results.push(await faq.match(item.text)), results.length / messages.length);
  });
  const answers = messages.map(({ line, item: { text, intent } }, at) => {
    return { ...results[at].suggestions[0], line, text, label: intents.has(intent) ? intent : null };
  });
  const evaluation = evaluateAnswers(answers, { ...flags, ...results[0] });
  await (flags.json ? printJson(evaluation) : printLines(evaluationLines(evaluation)));
}
