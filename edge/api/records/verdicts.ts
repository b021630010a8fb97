// The table `answers`: what a caller was told, and what it says was right.
import type { Pair, Verdict } from '../../core/types.ts';
import type { Caller } from '../access/callers.ts';
import type { Seat } from '../experiments/assignment.ts';
import { pause } from './background.ts';
import { fingerprint, fractionOf, fromRows, type Records, writeRows } from './database.ts';
import { expireIfDue, oldestKept } from './expiry.ts';

/** One pair of a request, with its verdict. */
export interface Answered {
  pair: Pair;
  verdict: Verdict & { id: string };
  seat?: Seat;
}

/** A request, by an id that its caller cannot choose. */
export interface Asked {
  request: string;
  caller: Caller;
}

/** An answer is recorded after it has gone, so prompt feedback can arrive first. */
const WAITS_MS = [0, 25, 75, 200, 400];

const INSERT = `INSERT INTO answers ${fromRows([
  ...['handle', 'request', 'created_at', 'key_sha256', 'model', 'version', 'score', 'paraphrase'],
  ...['text_a', 'text_b', 'design', 'arm', 'unit'],
])}`;

const ADD_SHADOW = `
  UPDATE answers SET shadow_paraphrase = value ->> 'paraphrase' FROM json_each(?)
  WHERE handle = value ->> 'handle' AND request = value ->> 'request'`;

const LABEL = `
  UPDATE answers SET label = ?1, labelled_at = iif(label IS ?1, labelled_at, ?2)
  WHERE rowid = (SELECT max(rowid) FROM answers WHERE handle = ?3 AND created_at >= ?4)`;

/** Another caller's id gives another handle, so nobody can label, replace or probe for an answer that is not theirs. */
const handleOf = ({ identity }: Caller, id: string): Promise<string> => fingerprint(identity, id);

const isKept = ({ feedbackSample }: Records, handle: string): boolean => fractionOf(handle) < feedbackSample;

/** SQLite's text ends at a NUL, and half a surrogate pair is not UTF-8. The models read neither. */
const storable = (text: string): string => text.replaceAll('\0', '').toWellFormed();

export async function recordVerdicts(records: Records, asked: Asked, answered: readonly Answered[]): Promise<void> {
  const shared = { request: asked.request, created_at: Date.now(), key_sha256: asked.caller.key?.sha256 };
  async function rowOf({ pair, verdict, seat }: Answered): Promise<{ handle: string }> {
    const { id, model, version, score, paraphrase } = verdict;
    return {
      handle: await handleOf(asked.caller, id),
      ...{ ...shared, model, version, score, paraphrase },
      ...(records.storeTexts && { text_a: storable(pair.text_a), text_b: storable(pair.text_b) }),
      ...(seat && { design: seat.design, arm: seat.arm.name, unit: seat.unit }),
    };
  }
  const rows = (await Promise.all(answered.map(rowOf))).filter(({ handle }) => isKept(records, handle));
  await writeRows(records.database, INSERT, rows);
  await expireIfDue(records);
}

/** Puts the second arm's verdicts beside those of the same ids that the caller got. */
export async function recordShadowVerdicts(
  { database }: Records,
  { request, caller }: Asked,
  verdicts: readonly Answered['verdict'][],
): Promise<void> {
  const rows = verdicts.map(async ({ id, paraphrase }) => ({
    handle: await handleOf(caller, id),
    request,
    paraphrase,
  }));
  await writeRows(database, ADD_SHADOW, await Promise.all(rows));
}

/**
 * Labels the caller's latest answer of that id, in place of any earlier label.
 * @returns false when there is no such answer. An id outside the sample cannot be looked up, and is taken on trust.
 */
export async function recordLabel(records: Records, caller: Caller, id: string, label: number): Promise<boolean> {
  const handle = await handleOf(caller, id);
  if (!isKept(records, handle)) return true;
  for (const wait of WAITS_MS) {
    await pause(wait);
    const { meta } = await records.database.prepare(LABEL).bind(label, Date.now(), handle, oldestKept(records)).all();
    if (meta.changes > 0) return true;
  }
  return false;
}
