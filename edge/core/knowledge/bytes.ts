const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/**
 * Reads the fields of a record in turn.
 *
 *     varint   seven bits a byte, lowest first; the top bit says that another byte follows
 *     sized    ┌ varint n ┬ n bytes ┐
 *     string   sized UTF-8
 */
export class ByteReader {
  readonly #bytes: Uint8Array;
  position = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get done(): boolean {
    return this.position >= this.#bytes.length;
  }

  varint(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.#bytes[this.position++];
      value |= (byte & 127) << shift;
      if (!(byte & 128)) return value >>> 0;
    }
  }

  sized(): Uint8Array {
    const length = this.varint();
    this.position += length;
    return this.#bytes.subarray(this.position - length, this.position);
  }

  string(): string {
    return decoder.decode(this.sized());
  }
}

/** The `index`th little-endian 32-bit number. */
export function uint32At(bytes: Uint8Array, index: number): number {
  const at = index * 4;
  return (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;
}
