import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

/** A folder that is removed after the file's tests. Call it at the top level. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'knowing-test-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
