// What `dedupe` compares of each row: one text, several columns, or the turns of a chat.
import { createHash } from 'node:crypto';
import { isLosslessNumber } from 'lossless-json';
import { KnowingError } from '../core/errors.ts';
import type { Row as Cells } from '../core/tasks/rows.ts';
import { acceptText, isBlank } from '../core/text/clean.ts';
import { readChat, type Turn } from '../core/text/said/chat.ts';
import { openSource } from '../node/inputs.ts';
import { type Field, plainName } from './columns.ts';
import { plainText } from './output.ts';
import { type Parsed, parseRows, textOf } from './parsed.ts';
import type { FileOptions, Row, Table } from './rows.ts';
import { readTable } from './table.ts';
import { textField } from './texts.ts';

export interface Compared {
  cells: Cells;
  /** For people: each text, with the name of its column or its speaker where there are several. */
  parts: { name?: string; text: string }[];
  isChat: boolean;
}

/** ShareGPT's layout has `from` and `value`, and some chats are only a list of texts. */
function asMessage(turn: unknown): unknown {
  if (typeof turn !== 'object' || !turn) return { role: '', content: turn };
  const { from, speaker, value, text, ...others } = turn as Row['values'];
  return { role: from ?? speaker, content: value ?? text, ...others };
}

/** Who speaks in which order, and any images and tool calls, as one number, so that they must be equal. */
function shapeOf(turns: Turn[]): string {
  const shape = JSON.stringify(turns.map(({ role, attached }) => [plainName(role), attached]));
  return `chat ${createHash('sha256').update(shape).digest().readUIntBE(0, 6)}`;
}

function cellOf(text: string, name: string): string {
  if (!isBlank(text)) acceptText(text, name);
  return text;
}

function chatOf(messages: unknown[], name: string): Compared {
  const turns = readChat(plainText(messages.map(asMessage)))?.turns;
  if (!turns)
    throw new KnowingError('invalid_field', `${name} is a list, but not of messages with a role and content.`);
  const parts = turns.map(({ role, text, attached }) => ({ name: role, text: `${text} ${attached}`.trim() }));
  const texts = turns.map(({ text }, at) => cellOf(text, `message ${at + 1}`));
  return { cells: [shapeOf(turns), ...texts], parts, isChat: true };
}

function comparedOf(found: Row['fields'], fields: Field[]): Compared {
  const [only] = fields.length === 1 ? fields : [];
  if (only && !Array.isArray(found[only.name])) {
    const text = textOf(found, only.name);
    return { cells: text, parts: [{ text }], isChat: false };
  }
  const columns = fields.map(({ name, chosen = 'the chat' }): Compared => {
    const value = found[name];
    const isObject = (item: unknown): boolean => typeof item === 'object' && !isLosslessNumber(item);
    if (Array.isArray(value) && (only || value.some(isObject))) return chatOf(value, chosen);
    const text = cellOf(plainText(value), chosen);
    return { cells: [text], parts: [{ name: chosen, text }], isChat: false };
  });
  const parts = columns.flatMap((column) => column.parts);
  if (parts.every(({ text }) => isBlank(text))) throw new KnowingError('invalid_field', 'all its texts are empty.');
  return { cells: columns.flatMap(({ cells }) => cells), parts, isChat: columns.some(({ isChat }) => isChat) };
}

/** Streams a file's rows. With no `names`, the column is a usual one or a chat. `flag` is the one that gives them. */
export async function openCompared(
  path: string,
  { names = [], flag = '--text', ...options }: FileOptions & { names?: string[]; flag?: string },
): Promise<Table<Parsed<Compared>>> {
  const fields: Field[] =
    names.length > 1
      ? names.map((chosen, at) => ({ name: `text_${at + 1}`, flag, chosen, mayBeEmpty: true }))
      : [{ ...textField(names[0]), flag, takesChats: true }];
  return parseRows(await readTable(await openSource(path), fields, options), (found) => comparedOf(found, fields));
}
