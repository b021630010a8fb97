// Opens a workbook within limits. A zip archive has its index at the end, so it is read whole.
import { strFromU8, unzipSync } from 'fflate';
import { parseCellRef, rangeRef, readXlsx, type Sheet } from 'hucre/xlsx';
import { KnowingError } from '../../core/errors.ts';
import { concat, fileError, type Source } from '../source.ts';

/** A sheet takes about twenty times its unpacked size in memory. */
const MAX_MEGABYTES = 64;
/** Counting the empty ones among them, for which the reader takes room too. */
const MAX_CELLS = 20_000_000;
/** The most by which deflate can shrink anything. */
const MAX_RATIO = 1032;
/** A cell that holds something: its address, and its value if that is a whole number too long for a float. */
const FILLED_CELL =
  /<(?:\w+:)?c(?= )[^<>]{0,200}? r=["']([A-Z]{1,3}\d{1,7})["'][^<>/]{0,200}>(?:<(?:\w+:)?v>(-?\d{16,})<)?/g;

export interface Workbook {
  sheets: Sheet[];
  /** The digits of the whole numbers that the sheets have rounded, by row, column and rounded value. */
  longNumbers: Map<string, string>;
}

const tooLarge = (name: string): KnowingError =>
  fileError(name, `this workbook unpacks to over ${MAX_MEGABYTES} MB. Save it as CSV, which has no limit.`);

async function bytesOf({ name, chunks }: Source): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > MAX_MEGABYTES * 2 ** 20) throw tooLarge(name);
    parts.push(chunk);
  }
  return concat(parts);
}

/** Neither library unpacks a part past the size that the index states. */
function checkIndex(name: string, bytes: Uint8Array): void {
  let [total, isWorkbook] = [0, false];
  unzipSync(bytes, {
    filter(part) {
      total += part.originalSize || part.size * MAX_RATIO;
      isWorkbook ||= /workbook\d*\.xml$/i.test(part.name);
      return false;
    },
  });
  if (!isWorkbook) throw fileError(name, 'this is a zip archive, but no .xlsx workbook. Save it as .xlsx or CSV.');
  if (total > MAX_MEGABYTES * 2 ** 20) throw tooLarge(name);
}

/** The reader would fill in every cell up to the last that has a colour or a border, so it is told where values end. */
function survey(name: string, bytes: Uint8Array): Pick<Workbook, 'longNumbers'> & { range?: string } {
  const longNumbers = new Map<string, string>();
  let [height, width, cells] = [0, 0, 0];
  for (const xml of Object.values(unzipSync(bytes, { filter: (part) => /sheets\/[^/]+\.xml$/i.test(part.name) }))) {
    let [rows, columns] = [0, 0];
    for (const [, address, digits] of strFromU8(xml).matchAll(FILLED_CELL)) {
      const { row, col } = parseCellRef(address);
      [rows, columns] = [Math.max(rows, row + 1), Math.max(columns, col + 1)];
      if (digits && !Number.isSafeInteger(Number(digits))) longNumbers.set(`${row},${col},${Number(digits)}`, digits);
    }
    [height, width, cells] = [Math.max(height, rows), Math.max(width, columns), cells + rows * columns];
  }
  const range = cells > 0 ? rangeRef(0, 0, height - 1, width - 1) : undefined;
  if (cells <= MAX_CELLS) return { longNumbers, range };
  throw fileError(name, `its values span ${range}, over ${MAX_CELLS / 1e6} million cells. Delete any stray ones.`);
}

export async function openWorkbook(source: Source): Promise<Workbook> {
  const bytes = await bytesOf(source);
  try {
    checkIndex(source.name, bytes);
    const { range, longNumbers } = survey(source.name, bytes);
    return { sheets: (await readXlsx(bytes, { readStyles: true, range })).sheets, longNumbers };
  } catch (cause) {
    if (cause instanceof KnowingError) throw cause;
    throw fileError(source.name, 'this workbook is damaged or cut short. Save it again, or as CSV.', cause);
  }
}
