import { z } from 'zod';
import { sha256 } from '../../core/artifacts/files.ts';

/** Tells our keys from the tokens that other services' clients send. */
export const KEY_PREFIX = 'kn_';

/** The secret that a Worker and its origin share is chosen by the owner. */
export const MIN_SECRET_LENGTH = 16;

export const keyNameSchema = z.string().regex(/^[\w.-]{1,40}$/, 'use 1 to 40 letters, digits, "_", "." or "-"');

const keyListSchema = z.object({
  format: z.literal(1, 'must be the number 1; for a later one, upgrade Knowing'),
  keys: z.array(
    z.object({
      name: keyNameSchema,
      sha256: z.hash('sha256'),
      admin: z.boolean().optional(),
      /** Whether the pairs that it labels may be trained on. */
      approved: z.boolean().optional(),
    }),
  ),
});

export type StoredKey = z.infer<typeof keyListSchema>['keys'][number];

/** A key is 256 random bits, so a fast hash with no salt is enough. */
export function hashKey(key: string): Promise<string> {
  return sha256(new TextEncoder().encode(key));
}

/** Reads a list of hashed keys. `source` names it in an error. */
export function parseKeys(text: string, source: string): StoredKey[] {
  let json: unknown;
  try {
    json = JSON.parse(text.trim());
  } catch {
    throw new Error(`${source} is not JSON. It must hold the list that "npm run keys" writes.`);
  }
  const parsed = keyListSchema.safeParse(json);
  if (parsed.success) return parsed.data.keys;
  const [{ path, message }] = parsed.error.issues;
  throw new Error(`${source} is not a list of keys: ${z.core.toDotPath(path) || 'its top level'}: ${message}.`);
}

export function formatKeys(keys: readonly StoredKey[], indent?: number): string {
  return JSON.stringify({ format: 1, keys }, null, indent);
}
