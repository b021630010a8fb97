import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { ROOT } from '../build/process/root.ts';

const find = (patterns) =>
  globSync(patterns, { cwd: ROOT, exclude: ['**/node_modules', '**/fixtures'] }).map((path) => join(ROOT, path));
const read = (path) => readFileSync(path, 'utf8');

const PAGES = find(['README.md', 'docs/**/*.md']);

function tokensOf(page, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(read(page)), (token) => {
    if (types.includes(token.type)) found.push(token);
  });
  return found;
}

/** As GitHub names a heading. */
const anchorOf = ({ text }) =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

const resolves = (path, anchor) =>
  existsSync(path) && (!anchor || tokensOf(path, 'heading').map(anchorOf).includes(anchor));

test("the manual's links lead to files and headings that exist", () => {
  const links = PAGES.flatMap((page) => tokensOf(page, 'link', 'image').map(({ href }) => ({ page, href })));
  const local = links.filter(({ href }) => !URL.canParse(href));
  const broken = local.filter(({ page, href }) => {
    const [path, anchor] = href.split('#');
    return !resolves(path ? join(dirname(page), path) : page, anchor);
  });
  expect(local.length).toBeGreaterThan(PAGES.length);
  expect(broken).toEqual([]);
});

test('the README leads to every page', () => {
  const linked = tokensOf(join(ROOT, 'README.md'), 'link').map(({ href }) => join(ROOT, href));
  expect(find('docs/*.md').filter((page) => !linked.includes(page))).toEqual([]);
});

test('the manual names only npm scripts that exist', () => {
  const { scripts } = JSON.parse(read(join(ROOT, 'package.json')));
  const named = PAGES.flatMap((page) => read(page).match(/(?<=npm run (?:-s )?)\w[\w:]*/g) ?? []);
  expect(named).toContain('deploy');
  expect(named.filter((name) => !(name in scripts))).toEqual([]);
});

test('the pages that code and settings mention exist', () => {
  const files = find([
    '{edge,build,training,examples,test}/**/*.{ts,tsx,js,mjs,html,md}',
    '{*.toml,Dockerfile,.ci/run,.github/**/*.yml}',
  ]);
  const mentions = files.flatMap((file) =>
    Array.from(read(file).matchAll(/(?<![\w/])(docs\/[\w/-]+\.(?:md|png|svg))(?:#([\w-]+))?/g), ([, path, anchor]) => {
      return { file, path, anchor };
    }),
  );
  expect(mentions.map(({ path }) => path)).toContain('docs/deploy.md');
  expect(mentions.filter(({ path, anchor }) => !resolves(join(ROOT, path), anchor))).toEqual([]);
});
