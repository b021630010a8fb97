// Running a command: in this process, or in one of its own that reports its failure as a message.
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { ROOT } from './root.ts';

/** A forked script must end with its parent, even one that was killed: the next run will write in the same folders. */
export function exitWithParent(): void {
  if (!process.send) return;
  if (!process.connected) process.exit(1);
  process.once('disconnect', () => process.exit(1)).channel?.unref();
}

/** Reports a failure, to the process that forked this one or else in one line, and exits. */
export function fail({ message }: { message: string }): Promise<never> {
  return new Promise(() => {
    if (process.send) return process.send({ message }, () => process.exit(1));
    console.error(`error: ${message}`);
    process.exit(1);
  });
}

export async function runScript(command: Command): Promise<void> {
  exitWithParent();
  await command.parseAsync().catch(fail);
}

/** Waits for a forked script, and gives its exit status and the reason that it gave for failing. */
export async function endOf(child: ChildProcess): Promise<{ status: number | string; failure?: { message: string } }> {
  let failure: { message: string } | undefined;
  child.on('message', (sent: { message: string }) => {
    failure = sent;
  });
  const [status, signal] = await once(child, 'close');
  return { status: status ?? signal, failure };
}

/** Runs a script of build/ in a process of its own, with all its output as progress, and throws its error. */
export async function runBuildScript(script: string, args: string[], env: Record<string, string> = {}): Promise<void> {
  const { status, failure } = await endOf(
    fork(resolve(ROOT, 'build', script), args, { stdio: ['ignore', 2, 2, 'ipc'], env: { ...process.env, ...env } }),
  );
  if (status !== 0) throw new Error(failure?.message ?? `build/${script} ended with ${status}. Run again to resume.`);
}
