#!/usr/bin/env node
import { debuglog } from 'node:util';
import { CommanderError } from 'commander';
import { createProgram } from './program.ts';
import { EXIT, endOnClosedPipe } from './terminal/streams.ts';

/** Any failure is one message. `NODE_DEBUG=knowing` adds its stack and its causes. */
function report(error: unknown): void {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  debuglog('knowing')('%O', error);
}

endOnClosedPipe();
process.on('uncaughtException', (error) => {
  report(error);
  process.exit(EXIT.failed);
});
try {
  await createProgram().parseAsync();
} catch (error) {
  const isCommanders = error instanceof CommanderError;
  if (!isCommanders) report(error);
  process.exitCode = isCommanders && error.exitCode === 0 ? 0 : EXIT.failed;
}
