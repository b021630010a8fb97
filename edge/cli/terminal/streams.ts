import { displayName } from '../../node/inputs.ts';

export const EXIT = {
  /** The output is complete, but some rows could not be used. */
  badRows: 1,
  failed: 2,
};

/** Writes results, and waits until the reader has taken them, so that they never pile up in memory. */
export function print(text: string): Promise<void> {
  return new Promise((resolve) => {
    // After a failure the promise stays open: `endOnClosedPipe` is about to end the process.
    process.stdout.write(text, (error) => error || resolve());
  });
}

export const printLines = (lines: readonly string[]): Promise<void> => print(`${lines.join('\n')}\n`);

export const printJson = (value: unknown): Promise<void> => print(`${JSON.stringify(value)}\n`);

/** `knowing score big.csv | head` is no failure. A full disk is. */
export function endOnClosedPipe(): void {
  process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    if (code === 'EPIPE') process.exit();
    console.error(`error: the results cannot be written: ${message}`);
    process.exit(EXIT.failed);
  });
  // With nobody to read the progress, the results are still wanted.
  process.stderr.on('error', () => {});
}

/** A line on standard error, in place of any progress bar. */
export const notify = (line: string): void => console.error(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${line}`);

/** Tells of a row that cannot be used, and makes the exit status say that there was one. */
export function reportBadRow(path: string, problem: string): void {
  notify(`${displayName(path)}: ${problem}`);
  process.exitCode = EXIT.badRows;
}
