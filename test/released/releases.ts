import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { complete, copyOfFixture, fixture } from './checkout.ts';

export const POINTER = JSON.parse(readFileSync(fixture('releases/current.json'), 'utf8'));

export function copyOfReleases(folder) {
  const releases = copyOfFixture('releases', folder);
  for (const id of [POINTER.release, ...POINTER.earlier]) complete(join(releases, id));
  return releases;
}
