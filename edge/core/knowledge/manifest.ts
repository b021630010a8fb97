import * as z from 'zod';
import { type FileList, fileListSchema, readManifest } from '../artifacts/files.ts';
import { KnowingError } from '../errors.ts';
import type { ReadFile } from '../host.ts';
import { ANALYSER_VERSION } from './analyser.ts';

export const PACK_FORMAT = 1;

const shapeSchema = z.object({
  records: z.int().min(0),
  recordsPerBlock: z.int().min(1),
  blocksPerFile: z.int().min(1),
});
export type TableShape = z.infer<typeof shapeSchema>;

const manifestSchema = z.object({
  format: z.literal(PACK_FORMAT),
  analyser: z.int(),
  /** Null in a pack without vectors. */
  encoder: z.string().nullable(),
  dimensions: z.int().min(0),
  sources: z.array(z.string()),
  /** The terms on which the sources may be used. */
  terms: z.string(),
  /** An outline without a URL of its own has this one, followed by its title. */
  urlPrefix: z.string().optional(),
  /** How many names its postings hold; see ./names/keys.ts. */
  names: z.int().min(0).default(0),
  /** Whether only the sources' articles about terms were kept. */
  onlyTerms: z.boolean().optional(),
  tables: z.object({ postings: shapeSchema, tails: shapeSchema, outlines: shapeSchema }),
  files: fileListSchema,
});
export type PackManifest = z.infer<typeof manifestSchema>;
export type TableName = keyof PackManifest['tables'];

/** A pack of this size is kept whole, and is built with one file for each table. */
export const SMALL_PACK_BYTES = 20 * 2 ** 20;

export const isSmall = (files: FileList): boolean =>
  Object.values(files).reduce((sum, { bytes }) => sum + bytes, 0) <= SMALL_PACK_BYTES;

export async function readPackManifest(read: ReadFile, folder: string): Promise<PackManifest> {
  const manifest = await readManifest(read, `${folder}/manifest.json`, manifestSchema, PACK_FORMAT);
  if (manifest.analyser === ANALYSER_VERSION) return manifest;
  throw new KnowingError(
    'artifact_unavailable',
    `${folder} was indexed by text analyser ${manifest.analyser}, and this release has analyser ${ANALYSER_VERSION}. ` +
      'Upgrade Knowing or build the pack again.',
  );
}
