import type { Warning } from '../../core/types.ts';

const MAX_SHOWN = 200;

const WARNINGS: Record<Warning, string> = {
  truncated: 'the model did not read all of a long text',
  unknown_characters: 'some characters are unknown to the model',
  unsupported_script: 'the model does not know this script',
  unsupported_language: 'the model does not read this language',
  literal_mismatch: 'the texts differ in a number, an identifier, code, or something that the model did not read',
  origin_unavailable: "the server's origin is down, so its edge answered",
};

export const warningLine = (code: Warning): string => `Warning (${code}): ${WARNINGS[code] ?? 'see the manual'}.`;

/** A user's text on one line, with nothing that a terminal would obey. */
export function printable(text: string): string {
  const characters = [...text.replace(/[\p{Cc}\p{Bidi_Control}\s]+/gu, ' ').trim()];
  return characters.length > MAX_SHOWN ? `${characters.slice(0, MAX_SHOWN).join('')}…` : characters.join('');
}

export const figure = (value: number): string => (Number.isNaN(value) ? 'n/a' : value.toFixed(3));

export const interval = ([low, high]: readonly number[]): string =>
  Number.isNaN(low) ? '' : `${figure(low)} to ${figure(high)}`;

export const countOf = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** Rows as lines whose columns align. */
export function alignColumns(rows: readonly string[][]): string[] {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(width(column)))
      .join('  ')
      .trimEnd(),
  );
}
