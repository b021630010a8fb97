import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../scratch.ts';

/** A function that gives paths in a scratch folder, and first writes the content if there is any. */
export function scratchFiles() {
  const folder = scratchFolder();
  return (name: string, content?: string | Uint8Array) => {
    if (content !== undefined) writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
}
