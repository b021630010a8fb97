// The file that is cleaned, and the one that it is held against.
import { KnowingError } from '../../../core/errors.ts';
import { displayName } from '../../../node/inputs.ts';
import { type Compared, openCompared } from '../../../tables/compared.ts';
import type { FileOptions } from '../../../tables/rows.ts';
import { fileError } from '../../../tables/source.ts';
import { notify } from '../../terminal/streams.ts';
import { allRows, type TextRows } from '../text-rows.ts';

export interface InputFlags extends FileOptions {
  text?: string[];
  against?: string;
  againstText?: string[];
  againstSheet?: string;
}

export interface Input extends TextRows<Compared> {
  path: string;
}

/** Of a gzipped file, that of what it holds. */
export const extensionOf = (path: string): string => path.toLowerCase().match(/(\.\w+?)(\.gz)?$/)?.[1] ?? '';

export async function readInput(path: string, flags: InputFlags): Promise<Input> {
  return { path, ...(await allRows(path, await openCompared(path, { ...flags, names: flags.text }))) };
}

/** A file with the same extension is read in the same way. Where it lacks the one column of --text, a usual one will do. */
async function openOther(path: string, own: Input, flags: InputFlags): ReturnType<typeof openCompared> {
  const { text, againstText, againstSheet } = flags;
  const alike = extensionOf(path) === extensionOf(own.path) ? flags : {};
  const options = { ...alike, flag: '--against-text', sheet: againstSheet, sheetFlag: '--against-sheet' };
  return openCompared(path, { ...options, names: againstText ?? text }).catch(async (error) => {
    if (againstText || text?.length !== 1 || path === '-') throw error;
    const table = await openCompared(path, options).catch(() => Promise.reject(error));
    const usual = table.format === 'lines' ? 'its whole lines are' : 'its usual column is';
    notify(`${path}: it has no ${JSON.stringify(text[0])}, so ${usual} compared. To name one, pass --against-text.`);
    return table;
  });
}

/** Refuses rows of another shape, since finding no leak among them would mean nothing. */
export async function readOther(path: string, own: Input, flags: InputFlags): Promise<Input> {
  const counts = [flags.text, flags.againstText ?? flags.text].map((names) => names?.length ?? 1);
  if (counts[0] !== counts[1]) {
    throw new KnowingError('invalid_field', `Give --against-text once for each column that is compared: ${counts[0]}.`);
  }
  const other = { path, ...(await allRows(path, await openOther(path, own, flags))) };
  if (other.texts.length === 0) throw fileError(displayName(path), 'it has no rows to compare with.');
  const kinds = new Set(other.texts.map(({ isChat }) => isChat));
  if (own.texts.length === 0 || own.texts.some(({ isChat }) => kinds.has(isChat))) return other;
  const [chats, flag] = kinds.has(true) ? [path, '--against-text'] : [own.path, '--text'];
  const cure = `Name the message to compare, as with ${flag} messages.0.content.`;
  throw fileError(displayName(chats), `it has chats, and the other file has single texts. ${cure}`);
}
