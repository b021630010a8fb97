import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { approvedPairs } from '../../../build/cloudflare/feedback.ts';
import { makeKey, writeKeyFile } from '../../../build/keys/key-file.ts';
import { CONFIG_FILE, readConfig } from '../../../build/release/config.ts';
import { mergePairs, takeIn } from '../../../build/release/intake.ts';
import { scratchFolder } from '../../scratch.ts';

vi.mock('../../../build/cloudflare/feedback.ts', async (original) => ({
  ...(await original()),
  approvedPairs: vi.fn(),
}));

const scratch = scratchFolder();
const HEADER = 'text_a,text_b,label\n';

function folderOf(files) {
  const folder = mkdtempSync(join(scratch, 'files-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(join(folder, name, '..'), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

describe('labelled files', () => {
  test('come from every subfolder and format, a later file corrects an earlier, and frozen pairs stay out', async () => {
    const pairs = folderOf({
      '01.csv': `${HEADER}red car,blue car,1\nC,C++,0\nKeep it,Hold it,1`,
      '02/more.jsonl': '{"text_a": "blue  car", "text_b": "red car", "label": "no"}',
      'frozen.csv': `${HEADER}hold it!,keep it,1`,
      'README.md': '# Notes',
      '~$01.csv': 'a lock',
      '.DS_Store': 'hidden',
    });
    const intake = await takeIn({ pairs, frozen: { file: join(pairs, 'frozen.csv') } }, {});
    expect(intake.pairs.map(({ text_a, label }) => `${text_a}: ${label}`)).toEqual(['C: 0', 'blue  car: 0']);
    expect(intake.data.map(({ name }) => name)).toEqual(['01.csv', '02/more.jsonl']);
    expect(intake.heldOut).toBe(1);
  });

  test('a bad row or a missing folder stops the run, by name', async () => {
    const pairs = folderOf({ 'bad.csv': `${HEADER}a,b,1\nc,d,maybe` });
    await expect(takeIn({ pairs }, {})).rejects.toThrow(/bad\.csv.*line 3: the label is "maybe"/s);
    await expect(takeIn({ pairs: join(pairs, 'none') }, {})).rejects.toThrow(/none does not exist/);
  });

  test('neither the order of distinct pairs nor a repeat changes what is learnt', async () => {
    const text = fc.string({ unit: 'binary' });
    const rows = fc.array(fc.tuple(text, text, fc.constantFrom(0, 1)));
    const property = fc.property(rows, (drawn) => {
      const pairs = drawn.map(([a, text_b, label], at) => ({ text_a: `#${at}# ${a}`, text_b, label }));
      expect(mergePairs([...pairs, ...pairs].reverse(), [])).toEqual(mergePairs(pairs, []));
      expect(mergePairs(pairs, pairs)).toEqual([]);
    });
    await fc.assert(property, { seed: 1 });
  });
});

test('feedback in English joins and yields to files; a new label is new, and expiry is not', async () => {
  const keys = join(scratch, 'keys.json');
  const model = { pairs: folderOf({ 'own.csv': `${HEADER}up,down,0` }), feedback: true };
  await expect(takeIn(model, { keys })).rejects.toThrow('Set feedback.keys');
  await writeKeyFile(keys, [{ ...(await makeKey('shop')).stored, approved: true }]);
  const given = (...rows) => {
    vi.mocked(approvedPairs).mockResolvedValue(rows.map(([text_a, text_b]) => ({ text_a, text_b, label: 1 })));
    return takeIn(model, { keys });
  };
  const first = await given(['up', 'down'], ['big', 'large'], ['你好', '您好']);
  expect(first.pairs.map(({ text_a, label }) => `${text_a}: ${label}`)).toEqual(['big: 1', 'up: 0']);
  expect((await given(['big', 'large'])).key).toBe(first.key);
  expect((await given(['big', 'large'], ['small', 'little'])).key).not.toBe(first.key);
});

describe('the settings', () => {
  const read = (content) => readConfig(join(folderOf({ 'settings.json': content }), 'settings.json'));

  test('as shipped, publish to no account', async () => {
    expect(await readConfig(CONFIG_FILE)).not.toHaveProperty('edge');
  });

  test.each(['utf8', 'utf16le'])('may be saved as %s with a byte-order mark', async (encoding) => {
    const { releases, glossary } = await read(Buffer.from('\ufeff{"glossary": "terms.csv"}', encoding));
    expect(glossary).toBe(join(releases, '..', 'terms.csv'));
  });

  test.each([
    ['{"gate": {"suiteDorp": 0}}', /gate: .*suiteDorp/],
    ['{"edge": {"rollout": [50, 10]}}', /edge.rollout: must rise/],
    ['{"models": {"m": {"frozen": {"file": "f", "threshold": 90}}}}', /models.m.frozen.threshold/],
    ['{"format": 2}', /format 2.*Upgrade/],
    ['{"keep": 3,}', /is not JSON/],
    ['null', /top level/],
  ])('%s is refused', (content, message) => expect(read(content)).rejects.toThrow(message));
});
