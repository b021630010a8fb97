import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { prepareCorpus, readShard, sentencesOf } from '../../../training/data/chinese/corpus.ts';
import { corpusFiles, readParagraphs } from '../../../training/data/chinese/paragraphs.ts';
import { textSources } from '../../../training/data/texts.ts';
import { scratchFolder } from '../../scratch.ts';
import { questions } from './world.ts';

const root = scratchFolder();

function write(name, content) {
  const path = join(root, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

test.each([
  ['plain.txt', '\ufeff天亮了。\r\n\r\n猫&狗都醒了。'],
  ['utf-16.txt', Buffer.from('\ufeff天亮了。\n猫&狗都醒了。', 'utf16le')],
  ['gbk.txt', Buffer.from('ccecc1c1c1cba1a30ac3a826b9b7b6bcd0d1c1cba1a3', 'hex')],
  ['AA/wiki_00', '<doc id="1" url="u" title="t">\n天亮了。\n\n猫&amp;狗都醒了。\n</doc>\n'],
  ['wiki.jsonl.gz', gzipSync('{"id": 1, "title": "", "text": "天亮了。\\n猫&狗都醒了。"}\n')],
])('%s gives its text and no markup', async (name, content) => {
  expect(await Array.fromAsync(readParagraphs(write(name, content)))).toEqual(['天亮了。', '猫&狗都醒了。']);
});

test('a file that cannot be read is named, with the cure', async () => {
  const read = (name, content) => Array.fromAsync(readParagraphs(write(name, content)));
  await expect(read('leaky.txt', Buffer.from('e5a4a90aff', 'hex'))).rejects.toThrow(/leaky\.txt: line 2.*as UTF-8/);
  await expect(read('cut.jsonl', '{"text": "好"}\n{"text": "不')).rejects.toThrow(/cut\.jsonl: line 2/);
  await expect(corpusFiles(join(root, 'nowhere'))).rejects.toThrow(/no file or folder/);
  expect(() => textSources([], root)).toThrow(/text-zh is missing.*--text/);
});

test('a paragraph becomes sentences of at most 40 words, and loses only what is not Chinese', () => {
  const sentences = sentencesOf(`他问：“好吗？”她笑了！See also。${'猫,'.repeat(45)}`, {});
  expect(sentences.map((words) => words.join(''))).toEqual(['他问:“好吗?”她笑了!', ...Array(3).fill('猫,'.repeat(15))]);
});

test('shards share out every sentence but the held-out ones, which none of them holds', async () => {
  const texts = questions(1500).sort();
  write('corpus/deep/a.txt', texts.join('\n'));
  write('corpus/SOURCE.md', '这是说明');
  const plan = { sources: [{ path: join(root, 'corpus'), repeats: 2 }], shardWords: 3000, heldOut: 100 };
  const folder = join(root, 'shards');
  const corpus = await prepareCorpus(plan, {}, folder);
  const shards = await Promise.all(
    Array.from({ length: corpus.shards }, (_, shard) => readShard(folder, corpus, shard)),
  );
  const trained = new Set(shards.flat().map((words) => words.join('')));
  const heldOut = corpus.heldOut.map((words) => words.join(''));

  expect(readdirSync(folder)).toHaveLength(corpus.shards + 1);
  expect([corpus.shards > 2, heldOut.length > 0]).toEqual([true, true]);
  expect(heldOut.filter((text) => trained.has(text))).toEqual([]);
  expect(corpus.sentences).toBe(2 * texts.filter((text) => !heldOut.includes(text)).length);
  // The file is sorted, and yet each shard has sentences with every subject.
  for (const shard of shards) expect(new Set(shard.map(([first]) => first[0])).size).toBe(7);

  expect(await prepareCorpus(plan, {}, folder)).toMatchObject({ identity: corpus.identity });
  write('corpus/deep/a.txt', 'No Chinese here.');
  await expect(prepareCorpus(plan, {}, folder)).rejects.toThrow(/only 0 Chinese sentences/);
});
