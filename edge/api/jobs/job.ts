import { acceptText } from '../../core/text/clean.ts';
import type { CheckOptions, Session, SessionOptions, Verdict, Warning } from '../../core/types.ts';
import type { Place } from '../deployment.ts';

/** What the server adds to a model's results. */
export interface Stamp {
  id: string;
  served_by: Place;
  warnings: Warning[];
  /** The size of the request. */
  tokens: number;
}

/** A valid request, in the form in which it is measured, routed and run. */
export interface Job<Answer extends object = object> {
  options: SessionOptions;
  /** The name of the list, and the texts of each of its items. */
  list: string;
  items: string[][];
  /** A text that every part of the list would need. */
  shared?: string;
  /** How to make it smaller, where that is not by splitting the list. */
  shrink?: string;
  /** Replaces the host's limit on a request's tokens, where it is higher. */
  maxTokens?: number;
  /** What the origin is sent, where that is not the caller's own request. */
  forwarded?: { path: string; request: object };
  run(session: Session, stamp: Stamp): Promise<Answer>;
}

export function withModel<Work extends Job>(job: Work, model: string): Work {
  return { ...job, options: { ...job.options, model } };
}

/** What every answer of a model begins with. */
export interface Head extends Omit<Stamp, 'tokens'> {
  model: string;
  version: string;
}

export interface ServedVerdict extends Verdict, Head {
  experiment?: { name: string; arm: string };
}

export function optionsOf({
  model,
  version,
  threshold,
  verify,
  strict,
  explain,
  glossary,
}: CheckOptions): CheckOptions {
  return { model, version, threshold, verify, strict, explain, glossary };
}

/** The models get a text as it was sent, since `strict` sees what clean-up hides. */
export function checked(text: unknown, field: string): string {
  acceptText(text, field);
  return text as string;
}

export function headOf(
  { model }: Session,
  { id, served_by, warnings }: Stamp,
  results: readonly { warnings: Warning[] }[],
): Head {
  const all = new Set([...results.flatMap((result) => result.warnings), ...warnings]);
  return { id, model: model.id, version: model.version, served_by, warnings: [...all] };
}

export function stamped(verdict: Verdict, { id, served_by, warnings }: Stamp): ServedVerdict {
  return { id, ...verdict, served_by, warnings: [...verdict.warnings, ...warnings] };
}
