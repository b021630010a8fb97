#!/usr/bin/env node
import { CommanderError } from 'commander';
import { createProgram } from './program.ts';
import { EXIT, endOnClosedPipe } from './terminal/streams.ts';

/** Errors whose message names the cause and the cure. Any other is a fault of ours, and its stack helps. */
const EXPECTED = new Set(['KnowingError', 'ApiError']);

endOnClosedPipe();
try {
  await createProgram().parseAsync();
} catch (error) {
  const isCommanders = error instanceof CommanderError;
  if (!isCommanders)
    console.error(error instanceof Error && EXPECTED.has(error.name) ? `error: ${error.message}` : error);
  process.exitCode = isCommanders && error.exitCode === 0 ? 0 : EXIT.failed;
}
