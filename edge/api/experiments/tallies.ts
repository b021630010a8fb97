// What the database counts for a report. Every figure is first reduced to one value for each unit.
import type { Records } from '../records/database.ts';
import { oldestKept } from '../records/expiry.ts';
import { designOf } from './assignment.ts';
import type { Experiment } from './declaration.ts';

/** One arm's exposures. The rates are means over its units, and null when none has one. */
export interface Traffic {
  arm: string;
  units: number;
  exposures: number;
  pairs: number;
  errors: number;
  error_rate: number | null;
  tokens: number;
  tokens_per_pair: number | null;
  agreement: number | null;
  compared_units: number;
  since: number;
}

/** The labelled units of one arm in one step of the history, with sums over those units. */
export interface Labelled {
  step: number;
  arm: string;
  units: number;
  labels: number;
  sum: number;
  squares: number;
  /** In shadow mode: the same for the second arm's accuracy, and the squares of the gap between the two. */
  shadow_sum: number;
  shadow_squares: number;
  gap_squares: number;
}

export interface Tallies {
  traffic: Traffic[];
  versions: { arm: string; version: string }[];
  /** In the order of the units' first labels. */
  labelled: Labelled[];
}

/** No request lasts this long, so an older exposure with no status was killed. */
const KILLED_AFTER_MS = 150_000;
const HISTORY_STEPS = 60;

const KEPT = 'design = ?1 AND created_at >= ?2';

// A request that is too large, past a rate limit or left by its caller is no fault of its arm.
const TRAFFIC = `
  WITH units AS (
    SELECT arm, count(*) AS exposures, sum(pairs) AS pairs, min(created_at) AS since,
      sum(coalesce(status NOT IN (200, 413, 429, 499), created_at < ?3)) AS errors,
      total(tokens) AS tokens,
      total(tokens) / sum(pairs) FILTER (WHERE tokens IS NOT NULL) AS tokens_per_pair,
      total(agreed) / sum(pairs) FILTER (WHERE agreed IS NOT NULL) AS agreement
    FROM exposures WHERE ${KEPT} GROUP BY arm, unit
  )
  SELECT arm, count(*) AS units, sum(exposures) AS exposures, sum(pairs) AS pairs, min(since) AS since,
    sum(errors) AS errors, avg(1.0 * errors / exposures) AS error_rate,
    sum(tokens) AS tokens, avg(tokens_per_pair) AS tokens_per_pair,
    avg(agreement) AS agreement, count(agreement) AS compared_units
  FROM units GROUP BY arm`;

const VERSIONS = `
  SELECT arm, version FROM exposures WHERE ${KEPT} AND version IS NOT NULL
  GROUP BY arm, version ORDER BY min(created_at)`;

// In shadow mode only the labels of pairs that both arms judged count.
const LABELLED = `
  WITH units AS (
    SELECT arm, count(*) AS labels, avg(paraphrase = label) AS accuracy, avg(shadow_paraphrase = label) AS shadow,
      ntile(${HISTORY_STEPS}) OVER (ORDER BY min(labelled_at), unit) AS step
    FROM answers WHERE ${KEPT} AND label IS NOT NULL AND (?3 = 'split' OR shadow_paraphrase IS NOT NULL)
    GROUP BY arm, unit
  )
  SELECT step, arm, count(*) AS units, sum(labels) AS labels,
    total(accuracy) AS sum, total(accuracy * accuracy) AS squares,
    total(shadow) AS shadow_sum, total(shadow * shadow) AS shadow_squares,
    total((shadow - accuracy) * (shadow - accuracy)) AS gap_squares
  FROM units GROUP BY step, arm ORDER BY step`;

export async function tally(records: Records, experiment: Experiment): Promise<Tallies> {
  const kept = [await designOf(experiment), oldestKept(records)];
  async function rowsOf<Row>(sql: string, ...more: (string | number)[]): Promise<Row[]> {
    const statement = records.database.prepare(sql).bind(...kept, ...more);
    return (await statement.all<Row>()).results;
  }
  return {
    traffic: await rowsOf(TRAFFIC, Date.now() - KILLED_AFTER_MS),
    versions: await rowsOf(VERSIONS),
    labelled: await rowsOf(LABELLED, experiment.mode),
  };
}
