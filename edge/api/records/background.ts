import { createCapacity } from '../access/capacity.ts';
import type { Call } from '../jobs/dispatch.ts';
import { type Database, describeDatabaseFailure, type Records } from './database.ts';

/** Cloudflare ends what a request leaves running after 30 seconds. */
const LONGEST_MS = 30_000;
/** What waits for a database that hangs must not fill the isolate: past this many characters, records are dropped. */
const waiting = new WeakMap<Database, ReturnType<typeof createCapacity>>();
const CHARACTERS_WAITING = 4_000_000;
const CHARACTERS_A_ROW = 500;

export const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** A line of its own in the log, since the request's may have been written. */
function warn({ deployment, requestId, path }: Call, error: string): void {
  deployment.log({ level: 'warn', request_id: requestId, method: 'POST', route: path, status: 0, ms: 0, error });
}

/** Starts work on the database, if there is one. Nothing waits for it, and its failure is only logged. */
export function inBackground(call: Call, work: (records: Records) => Promise<void>): void {
  const { records, deployment, body, job } = call;
  if (!records) return;
  const capacity = waiting.get(records.database) ?? createCapacity(CHARACTERS_WAITING, LONGEST_MS);
  waiting.set(records.database, capacity);
  const lease = capacity.lease();
  async function run(records: Records): Promise<void> {
    try {
      if (lease.grow(body.length + job.items.length * CHARACTERS_A_ROW, false)) await work(records);
      else warn(call, 'The database is too far behind, so this request was not recorded.');
    } catch (error) {
      warn(call, describeDatabaseFailure(error));
    } finally {
      lease.release();
    }
  }
  const running = run(records);
  deployment.waitUntil?.(running);
}
