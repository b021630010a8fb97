import type { Session, SessionOptions, Verdict, Warning } from '../../core/types.ts';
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
  /** The name of the list, and the texts of each of its items as they were sent, since `strict` sees what clean-up hides. */
  list: string;
  items: string[][];
  /** The name of one of those texts, for an error. */
  fieldOf(item: number, side: number): string;
  /** A text that is compared with every item. */
  query?: string;
  /** How to make it smaller, where that is not by splitting the list. */
  shrink?: string;
  /** Replaces the host's limit on a request's tokens, where it is higher. */
  maxTokens?: number;
  /** What the origin is sent, where that is not the caller's own request. */
  forwarded?: { path: string; request: object };
  run(session: Session, stamp: Stamp): Promise<Answer>;
}

export function withModel<Kind extends Job>(job: Kind, model: string): Kind {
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
