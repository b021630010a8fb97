import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { ROOT } from '../process/root.ts';

const LEASH = new URL('leash.ts', import.meta.url).href;
const TAIL_CHARACTERS = 4000;

/** Runs one of the build scripts in a process of its own, with all its output as progress, and throws its error. */
export async function runBuildScript(script: string, args: string[], env: Record<string, string> = {}): Promise<void> {
  const child = spawn(process.execPath, ['--import', LEASH, join(ROOT, 'build', script), ...args], {
    stdio: ['pipe', process.stderr, 'pipe'],
    env: { ...process.env, ...env },
  });
  let tail = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    process.stderr.write(text);
    tail = (tail + text).slice(-TAIL_CHARACTERS);
  });
  const [status, signal] = await once(child, 'close');
  if (status === 0) return;
  const reason = tail.match(/^error: (.*)/ms)?.[1].trim();
  throw new Error(reason ?? `build/${script} ended with ${signal ?? `status ${status}`}. Run again to resume.`);
}
