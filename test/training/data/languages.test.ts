import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import { textKey } from '../../../training/data/keys.ts';
import { LANGUAGES } from '../../../training/data/readers/languages.ts';
import { loadSet } from '../../../training/data/sets.ts';
import { carried } from '../../../training/data/taught/carry.ts';
import { scratchFolder } from '../../scratch.ts';

describe('a label that is carried over translations', () => {
  const folder = scratchFolder();
  const groups = {
    open: { en: 'Open the gate.', de: 'Öffne das Tor.', es: 'Abre el portón.' },
    shut: { en: 'Shut the gate.', de: 'Schließ das Tor.' },
  };
  const rows = Object.entries(groups).flatMap(([group, texts]) =>
    Object.entries(texts).map(([lang, text]) => JSON.stringify({ text, lang, group })),
  );
  mkdirSync(join(folder, 'open', 'multi-ui'), { recursive: true });
  writeFileSync(join(folder, 'open', 'multi-ui', 'data.jsonl.gz'), gzipSync(rows.join('\n')));
  vi.stubEnv('KNOWING_DATA', folder);
  const pair = {
    text_a: groups.open.en,
    text_b: groups.shut.en,
    source: 'multi-ui',
    kind: 'opposites',
    label: 0,
    target: 0.1,
  };

  test('goes to each language that has both texts', async () => {
    const [one, ...more] = await carried([pair], { 'multi-ui': { copies: 8 } });
    expect(more).toEqual([]);
    expect(one).toMatchObject({ text_a: groups.open.de, language: 'de', target: 0.1 });
    expect(Object.values(groups.shut)).toContain(one.text_b);
  });

  test('is also put to related texts in two languages', async () => {
    const pairs = await carried([{ ...pair, kind: 'neighbour' }], { 'multi-ui': { copies: 0 } });
    const languageOf = (text) => JSON.parse(rows.find((row) => row.includes(text))).lang;
    expect(pairs).toMatchObject([{ kind: 'across', target: 0.1 }]);
    expect(languageOf(pairs[0].text_a)).not.toBe(languageOf(pairs[0].text_b));
  });

  test('leaves an edit in English, since nobody translated it', async () => {
    const [one] = await carried([{ ...pair, text_b: 'Do not open the gate.' }], { 'multi-ui': {} });
    expect([groups.open.de, groups.open.es]).toContain(one.text_a);
    expect(one.text_b).toBe('Do not open the gate.');
  });
});

test('the suite has 100 pairs in each language, and no text of our training pairs', async () => {
  const suite = await loadSet('multi-suite', 'test', '');
  const trained = (
    await Promise.all(['multi-families', 'multi-contrasts', 'multi-edits'].map((name) => loadSet(name, 'train', '')))
  ).flat();
  const texts = new Set(trained.flatMap(({ text_a, text_b }) => [text_a, text_b].map(textKey)));
  for (const code of LANGUAGES) {
    expect(suite.filter(({ language }) => language === code).length).toBeGreaterThanOrEqual(100);
  }
  expect(suite.filter(({ text_a, text_b }) => texts.has(textKey(text_a)) || texts.has(textKey(text_b)))).toEqual([]);
});
