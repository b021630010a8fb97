import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const root = new URL('../../../', import.meta.url);
const { dependencies, optionalDependencies } = JSON.parse(readFileSync(new URL('package.json', root), 'utf8'));

// In a checkout a devDependency resolves too, so no other test would notice one that users do not get.
test('the package depends on all that its code imports', () => {
  const sources = ['api', 'cli', 'core', 'origin'].flatMap((folder) =>
    readdirSync(new URL(`edge/${folder}`, root), { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.ts'))
      .map((name) => readFileSync(new URL(`edge/${folder}/${name}`, root), 'utf8')),
  );
  const imports = sources.flatMap((source) => [
    ...source.matchAll(/(?: from |import\()'((?:@[\w-]+\/)?\w[\w-]*)['/]/g),
  ]);
  const packages = new Set(imports.map(([, name]) => name));
  expect(packages).toContain('commander');
  expect([...packages].filter((name) => !(name in { ...dependencies, ...optionalDependencies }))).toEqual([]);
});
