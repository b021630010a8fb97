import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const root = new URL('../../../', import.meta.url);
const { bin, dependencies, optionalDependencies, peerDependencies } = JSON.parse(
  readFileSync(new URL('package.json', root), 'utf8'),
);

// In a checkout a devDependency resolves too, so no other test would notice one that users do not get.
test('the package depends on all that its code imports', () => {
  const sources = ['api', 'cli', 'core', 'evaluation', 'library', 'node', 'origin', 'tables'].flatMap((folder) =>
    readdirSync(new URL(`edge/${folder}`, root), { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.ts'))
      .map((name) => readFileSync(new URL(`edge/${folder}/${name}`, root), 'utf8')),
  );
  const imports = sources.flatMap((source) => [
    ...source.matchAll(/(?: from |import\()'((?:@[\w-]+\/)?\w[\w-]*)['/]/g),
  ]);
  const packages = new Set(imports.map(([, name]) => name));
  expect(packages).toContain('commander');
  expect(
    [...packages].filter((name) => !(name in { ...dependencies, ...optionalDependencies, ...peerDependencies })),
  ).toEqual([]);
});

// Other tests run the command from its source, and users run this bundle.
test('the built command finds its models, its readers and its server', () => {
  const run = (args: string[], input = '') =>
    execFileSync(process.execPath, [fileURLToPath(new URL(bin.knowing, root)), ...args], {
      input,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  expect(JSON.parse(run(['score', '-', '--no-verify'], 'a;b\nHello;Hello\n'))).toMatchObject({ a: 'Hello', score: 1 });
  expect(() => run(['serve', '--port', '0', '--artifacts', 'no-such-folder'])).toThrow(/error: .*manifest\.json/);
});
