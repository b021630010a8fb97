import { KnowingError } from '../core/errors.ts';

/** A file as a host hands it over. */
export interface Source {
  /** For messages. Its extension hints at the format. */
  name: string;
  chunks: AsyncIterable<Uint8Array>;
  /** In bytes. Unknown for a pipe or a compressed file. */
  size?: number;
  /** Tells the user of a guess that may be wrong. */
  tell(notice: string): void;
}

const HEAD_BYTES = 4;

/** An error about an input file as a whole. */
export function fileError(name: string, message: string, cause?: unknown): KnowingError {
  return new KnowingError('invalid_field', `${name}: ${message}`, { cause });
}

export const startsWith = (head: Uint8Array, mark: string): boolean =>
  [...mark].every((character, offset) => head[offset] === character.charCodeAt(0));

export function concat(parts: readonly Uint8Array[]): Uint8Array {
  if (parts.length === 1) return parts[0];
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** The same chunks, with their start in `head` too, for telling what kind of file it is. */
export async function withHead(chunks: Source['chunks']): Promise<{ head: Uint8Array; chunks: Source['chunks'] }> {
  const rest = chunks[Symbol.asyncIterator]();
  let head: Uint8Array = new Uint8Array();
  while (head.length < HEAD_BYTES) {
    const next = await rest.next();
    if (next.done) break;
    head = concat([head, next.value]);
  }
  async function* again(): AsyncGenerator<Uint8Array> {
    try {
      yield head;
      yield* { [Symbol.asyncIterator]: () => rest };
    } finally {
      await rest.return?.();
    }
  }
  return { head, chunks: again() };
}
