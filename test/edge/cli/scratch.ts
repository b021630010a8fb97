import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

/** A folder that lasts as long as the test file, and a function that gives paths in it, with content if any. */
export function scratchFiles() {
  const folder = mkdtempSync(join(tmpdir(), 'knowing-cli-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  return (name: string, content?: string | Uint8Array) => {
    if (content !== undefined) writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
}
