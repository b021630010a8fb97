// Checks of the values that flags are given.
import { InvalidArgumentError } from 'commander';
import { IGNORABLE } from '../core/text/said/noise.ts';

const DELIMITER_NAMES: Record<string, string> = { tab: '\t', '\\t': '\t', comma: ',', semicolon: ';' };

export function fraction(value: string): number {
  if (value.trim() !== '' && Number(value) >= 0 && Number(value) <= 1) return Number(value);
  throw new InvalidArgumentError('Give a number from 0 to 1.');
}

export function wholeNumber(min: number, max = Number.POSITIVE_INFINITY): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= min && Number(value) <= max) return Number(value);
    throw new InvalidArgumentError(`Give a whole number from ${min}${Number.isFinite(max) ? ` to ${max}` : ' up'}.`);
  };
}

export function delimiter(value: string): string {
  if (Object.hasOwn(DELIMITER_NAMES, value)) return DELIMITER_NAMES[value];
  if (/^[^"\r\n]$/u.test(value)) return value;
  throw new InvalidArgumentError('Give one character, or "tab".');
}

export function oneColumn(value: string, earlier = value): string {
  if (value === earlier) return value;
  throw new InvalidArgumentError(`--text was already given as '${earlier}'. It takes one column.`);
}

export const columns = (value: string, earlier: string[] = []): string[] => [...new Set([...earlier, value])];

export function oneFile(value: string, earlier = value): string {
  if (value === earlier) return value;
  throw new InvalidArgumentError(`It was already given as '${earlier}', and takes one file.`);
}

export function ignorables(value: string, earlier: string[] = []): string[] {
  const kinds = value.split(',').map((kind) => kind.trim().toLowerCase());
  if (kinds.every((kind) => IGNORABLE.some((known) => known === kind))) return [...earlier, ...kinds];
  throw new InvalidArgumentError(`Give ${IGNORABLE.join(' or ')}, or both with a comma between them.`);
}

export function twoNames(value: string): string[] {
  const names = value.split(',').map((name) => name.trim());
  if (names.length === 2 && !names.includes('')) return names;
  throw new InvalidArgumentError('Give two, with a comma between them.');
}
