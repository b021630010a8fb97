// What `dedupe` found, in words.
import type { Warning } from '../../core/types.ts';
import type { Compared } from '../../tables/compared.ts';
import type { Row } from '../../tables/rows.ts';
import { countOf, figure, printable, warningLine } from '../terminal/text.ts';

export type ShownRow = Pick<Row, 'line' | 'values'> & { item: Compared };

export interface Group {
  /** The row that is kept, the earlier of a pair, or a row of the other file. */
  first: ShownRow;
  duplicates: { row: ShownRow; score: number }[];
}

export interface Findings {
  kind: 'groups' | 'pairs' | 'leaks';
  /** The names of the file, and of the one that it was held against. */
  name: string;
  other?: string;
  rows: number;
  groups: Group[];
  warnings: Warning[];
}

export const textOfRow = ({ item }: ShownRow, shown = (text: string): string => text): string =>
  item.parts.map(({ name, text }) => (name ? `${shown(name)}: ${shown(text)}` : shown(text))).join(' | ');

export function totalOf({ kind, groups, rows, other }: Findings): string {
  const count = groups.reduce((sum, { duplicates }) => sum + duplicates.length, 0);
  if (kind === 'pairs') return `${countOf(count, 'pair')} among ${countOf(rows, 'row')}.`;
  if (kind === 'leaks') return `${count.toLocaleString('en')} of ${countOf(rows, 'row')} already in ${other}.`;
  return `${countOf(count, 'duplicate')} in ${countOf(groups.length, 'group')}, among ${countOf(rows, 'row')}.`;
}

const rowLine = (row: ShownRow): string => `line ${row.line}: ${textOfRow(row, printable)}`;

function groupLines({ first, duplicates }: Group, { kind, other }: Findings): string[] {
  const scored = duplicates.map(({ row, score }) => `${figure(score)}  ${rowLine(row)}`);
  if (kind === 'groups') return [`keep   ${rowLine(first)}`, ...scored];
  if (kind === 'leaks') return [...scored, `       ${other}, ${rowLine(first)}`];
  return [`${figure(duplicates[0].score)}  ${rowLine(first)}`, `       ${rowLine(duplicates[0].row)}`];
}

export const findingLines = (findings: Findings): string[] => [
  ...findings.groups.flatMap((group) => [...groupLines(group, findings), '']),
  totalOf(findings),
  ...findings.warnings.map(warningLine),
];
