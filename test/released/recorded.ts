import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { fixture } from './checkout.ts';

/** What 57ad45e answered, for `toMatchObject`: a field may be added, and a fraction must agree to so many digits. */
export function recorded(name, digits = 4) {
  const near = (key, value) => {
    // The one recorded text in another script is Russian, for which there is now a second warning.
    if (key === 'warnings' && value.includes?.('unsupported_script')) return [...value, 'unsupported_language'];
    return typeof value === 'number' && !Number.isInteger(value) ? expect.closeTo(value, digits) : value;
  };
  return JSON.parse(readFileSync(fixture('answers', `${name}.json`), 'utf8'), near);
}

/** The released facts that no longer hold. */
export const lost = (released, present) => released.filter((fact) => !present.includes(fact));
