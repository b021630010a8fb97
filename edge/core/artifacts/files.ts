import * as z from 'zod';
import { KnowingError } from '../errors.ts';
import type { ByteRange, ReadFile } from '../host.ts';

export const fileSchema = z.object({ bytes: z.int(), sha256: z.string() });
/** The size and hash of each file beside a manifest, by name. */
export const fileListSchema = z.record(z.string(), fileSchema);
export type FileList = z.infer<typeof fileListSchema>;

export async function sha256(bytes: Uint8Array): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', bytes as Uint8Array<ArrayBuffer>);
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export function damaged(path: string, reason: string, cause?: unknown): KnowingError {
  const message = `The artifact ${path} is damaged: ${reason}. Restore it or build it again.`;
  return new KnowingError('artifact_unavailable', message, { cause });
}

/** Reads a file, and turns a host's failure into an error that names it. */
export async function readArtifact(read: ReadFile, path: string, range?: ByteRange): Promise<Uint8Array> {
  try {
    return await read(path, range);
  } catch (cause) {
    const message = `The artifact ${path} is missing or unreadable. Restore it or build it again.`;
    throw new KnowingError('artifact_unavailable', message, { cause });
  }
}

/** Reads a file and holds it against the list of the manifest in `folder`. */
export async function readListed(
  read: ReadFile,
  folder: string,
  files: FileList,
  name: string,
  path = `${folder}/${name}`,
): Promise<Uint8Array> {
  if (!Object.hasOwn(files, name)) throw damaged(`${folder}/manifest.json`, `it does not list ${name}`);
  const bytes = await readArtifact(read, path);
  if (bytes.length !== files[name].bytes) throw damaged(path, `it has ${bytes.length} bytes, not ${files[name].bytes}`);
  if ((await sha256(bytes)) !== files[name].sha256) throw damaged(path, 'its hash is not the one in the manifest');
  return bytes;
}

/** Reads a JSON manifest, and refuses one whose `format` is above `newestFormat`. */
export async function readManifest<T>(
  read: ReadFile,
  path: string,
  schema: z.ZodType<T>,
  newestFormat: number,
): Promise<T> {
  const text = new TextDecoder().decode(await readArtifact(read, path));
  let json: { format?: unknown } | null;
  try {
    json = JSON.parse(text);
  } catch (cause) {
    throw damaged(path, 'it is not JSON', cause);
  }
  if (typeof json?.format === 'number' && json.format > newestFormat) {
    throw new KnowingError(
      'artifact_unavailable',
      `${path} has format ${json.format}, and this release reads formats up to ${newestFormat}. Upgrade Knowing.`,
    );
  }
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw damaged(path, `${issue.path.join('.') || 'its top level'}: ${issue.message}`);
}
