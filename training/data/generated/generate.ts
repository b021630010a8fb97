import type { Example } from '../example.ts';

export function generatePairs(_count: number, _seed: number): Example[] {
  return [];
}
