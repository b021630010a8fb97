import { closeSync, openSync, readSync } from 'node:fs';
import { uint32At } from '../../edge/core/knowledge/bytes.ts';

const BUFFER_BYTES = 128 * 1024;

/**
 * Reads a file of frames, each a u32 size and that many bytes. It holds no descriptor between reads, so a merge can
 * follow any number of files at once.
 */
export function* readFrames(path: string): Generator<Uint8Array, undefined> {
  let buffer: Uint8Array = new Uint8Array();
  let position = 0;
  const holds = (length: number): boolean => {
    if (buffer.length < length) buffer = readAt(path, position, Math.max(length, BUFFER_BYTES));
    return buffer.length >= length;
  };
  while (holds(4)) {
    const end = 4 + uint32At(buffer, 0);
    if (!holds(end)) throw new Error(`${path} is cut short. Delete its part and build it again.`);
    yield buffer.subarray(4, end);
    buffer = buffer.subarray(end);
    position += end;
  }
}

function readAt(path: string, position: number, length: number): Uint8Array {
  const descriptor = openSync(path, 'r');
  try {
    const bytes = new Uint8Array(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position));
  } finally {
    closeSync(descriptor);
  }
}
