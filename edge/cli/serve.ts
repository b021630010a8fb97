import { type Command, InvalidArgumentError, Option } from 'commander';

function wholeNumber(min: number, max: number): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= min && Number(value) <= max) return Number(value);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

/** Adds `knowing serve`. The server's code is imported only when it runs. */
export function registerServe(program: Command): void {
  program
    .command('serve')
    .description('serve the HTTP API on Node, on CUDA where there is a GPU')
    .addOption(
      new Option('--port <port>', 'the port; 0 takes a free one')
        .env('PORT')
        .argParser(wholeNumber(0, 65_535))
        .default(8788),
    );
}
