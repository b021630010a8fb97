// The parts that are too large to hold up the page.
const NEEDS_NETWORK = 'This needs the network: a part of the page could not be downloaded.';

export type Reading = typeof import('./reading.ts');

/** Asked for at once, so that it is there if the network goes. */
export const reading: Promise<Reading> = import('./reading.ts').catch((cause) =>
  Promise.reject(new Error(`${NEEDS_NETWORK} Go online, then reload the page.`, { cause })),
);

/** The reader of files imports its rarer parts by itself, and each browser words that failure its own way. */
export function readingFailure({ name, message }: Error): string {
  const isImport = name === 'TypeError' && /import/i.test(message);
  return isImport ? `${NEEDS_NETWORK} Go online and reload the page, or pass --encoding for a CSV file.` : message;
}

let failures = 0;

/** The very file that other sites load. A browser remembers an import that failed, so each try has its own address. */
export async function importLibrary(): Promise<typeof import('../library.ts')> {
  const address = `/playground/knowing.js${failures > 0 ? `?retry=${failures}` : ''}`;
  try {
    return await import(address);
  } catch (cause) {
    failures++;
    throw new Error(`${NEEDS_NETWORK} Go online, then try again.`, { cause });
  }
}
