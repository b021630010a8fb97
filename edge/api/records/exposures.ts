// The table `exposures`: which unit met which arm, and how that went.
import type { Verdict } from '../../core/types.ts';
import type { Seat } from '../experiments/assignment.ts';
import { type Database, fromRows, writeRows } from './database.ts';

/** Pairs of one request that are about to meet one arm. */
export interface Exposure {
  request: string;
  createdAt: number;
  /** One for each pair. */
  seats: readonly Seat[];
}

export interface Ending {
  status: number;
  /** One for each pair, when the status is 200. */
  verdicts?: readonly Verdict[];
  /** For a shadow: the verdicts that the caller got. */
  served?: readonly Verdict[];
}

const STARTED = ['request', 'arm', 'unit', 'created_at', 'experiment', 'design', 'pairs'];
const ENDED = ['status', 'version', 'tokens', 'agreed'];

// Neither write waits for the other, so either may come first, or alone.
const START = `INSERT INTO exposures ${fromRows(STARTED)} ON CONFLICT DO NOTHING`;
const END = `INSERT INTO exposures ${fromRows([...STARTED, ...ENDED])}
  ON CONFLICT DO UPDATE SET ${ENDED.map((column) => `${column} = excluded.${column}`).join(', ')}`;

function endedColumns({ status, verdicts, served }: Ending, places: number[]): object {
  if (!verdicts) return { status };
  return {
    status,
    version: verdicts[places[0]].version,
    tokens: places.reduce((sum, place) => sum + verdicts[place].tokens, 0),
    agreed: served && places.filter((place) => verdicts[place].paraphrase === served[place].paraphrase).length,
  };
}

/** Writes one row for each unit: before inference without an ending, and again with one. */
export function recordExposure(database: Database, exposure: Exposure, ending?: Ending): Promise<void> {
  const { request, createdAt, seats } = exposure;
  const placesByUnit = new Map<string, number[]>();
  for (const [place, { unit }] of seats.entries()) placesByUnit.set(unit, [...(placesByUnit.get(unit) ?? []), place]);
  const rows = Array.from(placesByUnit, ([unit, places]) => {
    const { experiment, design, arm } = seats[places[0]];
    const started = { request, arm: arm.name, unit, created_at: createdAt, experiment, design, pairs: places.length };
    return { ...started, ...(ending && endedColumns(ending, places)) };
  });
  return writeRows(database, ending ? END : START, rows);
}
