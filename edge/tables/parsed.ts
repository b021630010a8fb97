import { KnowingError } from '../core/errors.ts';
import { acceptText } from '../core/text/clean.ts';
import type { Row, Table } from './rows.ts';

/** A row with what a command wants of it, or else with its problem. */
export type Parsed<T> = Omit<Row, 'problem' | 'fields'> &
  ({ item: T; problem?: undefined } | { item?: undefined; problem: string });

/** A row's text as it was written, once it is known that a model accepts it. */
export function textOf(fields: Row['fields'], name: string): string {
  const text = fields[name] ?? '';
  if (typeof text === 'object') {
    const path = Array.isArray(text) ? 'messages.0.content' : 'fields.body';
    throw new KnowingError('invalid_field', `${name} must be a string. Name one inside it by a path, such as ${path}.`);
  }
  acceptText(text, name);
  return text as string;
}

function parseRow<T>({ fields, problem, ...row }: Row, parse: (fields: Row['fields']) => T): Parsed<T> {
  if (problem !== undefined) return { ...row, problem };
  try {
    return { ...row, item: parse(fields) };
  } catch (error) {
    if (error instanceof KnowingError) return { ...row, problem: error.message };
    throw error;
  }
}

/** Applies `parse` to each row; a KnowingError from it becomes that row's problem. */
export function parseRows<T>({ rows, ...table }: Table, parse: (fields: Row['fields']) => T): Table<Parsed<T>> {
  async function* parsed(): AsyncGenerator<Parsed<T>> {
    for await (const row of rows) yield parseRow(row, parse);
  }
  return { ...table, rows: parsed() };
}
