import { convertIPv6BinaryToString, convertIPv6ToBinary } from 'hono/utils/ipaddr';
import type { Access, ApiContext, Tier } from '../deployment.ts';
import { Problem } from '../problem.ts';
import { hashKey, KEY_PREFIX, type StoredKey } from './keys.ts';

export interface Caller {
  /** Absent for an anonymous caller. */
  key?: StoredKey;
  /** What the rate limiters count by. */
  identity: string;
}

const HOW_TO_SEND = 'Send it as "Authorization: Bearer KEY".';

const OVER_LIMIT: Record<Tier, string> = {
  anonymous: 'This address has sent too many requests in a minute. Wait, send pairs in batches, or use a key.',
  keyed: 'This key has sent too many requests in a minute. Wait, or send pairs in batches.',
  large: 'You have sent too many large requests in a minute. Wait, or send smaller ones.',
  huge: 'You have sent too many very large requests in a minute. Wait, or send smaller ones.',
};

/** One subscriber holds a whole IPv6 /64, so its addresses count as one. */
export function networkOf(address: string): string {
  if (!address.includes(':') || address.includes('.')) return address;
  return convertIPv6BinaryToString((convertIPv6ToBinary(address) >> 64n) << 64n);
}

function tokenOf(c: ApiContext): string {
  return (c.req.header('Authorization') ?? '').replace(/^Bearer\b/i, '').trim();
}

/**
 * Finds who is calling. With `foreignTokens`, a token that is not of our form counts as none: a client made for
 * another service always sends that service's.
 */
export async function identify(c: ApiContext, access: Access, foreignTokens = false): Promise<Caller> {
  const token = tokenOf(c);
  if (token !== '') {
    // Hashes are compared, so the time that this takes says nothing about a key.
    const hash = await hashKey(token);
    const key = access.keys.find(({ sha256 }) => sha256 === hash);
    if (key) {
      c.var.notes.key = key.name;
      return { key, identity: `key:${hash}` };
    }
    if (!foreignTokens || token.startsWith(KEY_PREFIX)) {
      const cure = access.anonymous ? 'Check it, or send none.' : 'Ask the owner for one.';
      throw new Problem('unauthorized', `The key in the Authorization header is unknown or revoked. ${cure}`);
    }
  }
  if (!access.anonymous) throw new Problem('unauthorized', `This server needs a key. ${HOW_TO_SEND}`);
  return { identity: `address:${networkOf(c.env.address ?? 'unknown')}` };
}

export async function requireAdmin(c: ApiContext, access: Access): Promise<void> {
  if (!access.keys.some(({ admin }) => admin)) {
    throw new Problem('unauthorized', 'Admin routes are closed until the owner makes an admin key.');
  }
  const { key } = await identify(c, access);
  if (!key?.admin) throw new Problem('unauthorized', `This route needs an admin key. ${HOW_TO_SEND}`);
}

/** Finds who is calling, and counts the request against their rate. */
export async function admit(c: ApiContext, access: Access, foreignTokens = false): Promise<Caller> {
  const caller = await identify(c, access, foreignTokens);
  await spend(access, caller.key ? 'keyed' : 'anonymous', caller);
  return caller;
}

/** Counts one request against a limiter. */
export async function spend({ limiters }: Access, tier: Tier, { identity }: Caller): Promise<void> {
  const outcome = await limiters[tier]?.limit({ key: identity });
  if (outcome?.success === false) throw new Problem('rate_limited', OVER_LIMIT[tier]);
}
