// Cuts a corpus of any size into words, once, and deals its sentences into shards that fit in memory:
//
//   <folder>/corpus.json     {format, identity, …Corpus}, written last
//   <folder>/<number>.txt    a sentence a line, with spaces between its words

import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { appendFile, mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { crc32 } from 'node:zlib';
import { chunk } from 'es-toolkit/array';
import { cut } from 'jieba-wasm';
import { type Simplified, wordsOf } from '../../../edge/core/models/bimpm/words.ts';
import { cleanText } from '../../../edge/core/text/clean.ts';
import { replaceFile } from '../../../edge/node/outputs.ts';
import { startProgress } from '../../../edge/node/progress.ts';
import { corpusFiles, readParagraphs } from './paragraphs.ts';
import { type Counts, createTally } from './tally.ts';

const CORPUS_FORMAT = 1;
/** A longer sentence is cut into equal parts. */
const SENTENCE_WORDS = 40;
/** One sentence in this many is held out, by its hash, so that no copy of it is trained on. */
const HELD_OUT_ONE_IN = 100;
const BUFFERED_LINES = 200_000;

export interface CorpusPlan {
  /** Each is a file or a folder. `repeats` gives a small one more weight. */
  sources: { path: string; repeats: number }[];
  /** About how many words a shard holds. */
  shardWords: number;
  /** The most sentences to measure perplexity on. */
  heldOut: number;
  /** The most words to read from each file. */
  fileWords?: number;
}

export interface Corpus {
  /** A hash of the plan and of the files' names and sizes. */
  identity: string;
  shards: number;
  /** The fewest sentences in a shard. */
  shardSentences: number;
  /** In all the shards, with repeats. */
  words: number;
  wordCounts: Counts;
  characterCounts: Counts;
  sentences: number;
  heldOut: string[][];
}

export function sentencesOf(paragraph: string, simplified: Simplified): string[][] {
  return cleanText(paragraph)
    .split(/(?<=[。!?])(?![。!?”’」』)])/)
    .filter((sentence) => /\p{Script=Han}/u.test(sentence))
    .map((sentence) => wordsOf(sentence, cut, simplified))
    .flatMap((words) => chunk(words, Math.ceil(words.length / Math.ceil(words.length / SENTENCE_WORDS))));
}

type File = CorpusPlan['sources'][number] & { name: string; bytes: number };
type Survey = Omit<Corpus, 'identity' | 'shards' | 'shardSentences'>;

async function* sentencesIn({ path }: File, simplified: Simplified, most = Infinity): AsyncGenerator<string[]> {
  let words = 0;
  for await (const paragraph of readParagraphs(path)) {
    for (const sentence of sentencesOf(paragraph, simplified)) {
      yield sentence;
      words += sentence.length;
    }
    if (words >= most) return;
  }
}

/** Writes every training sentence to `path`, and counts what it writes. */
async function segment(files: File[], plan: CorpusPlan, simplified: Simplified, path: string): Promise<Survey> {
  const [wordTally, characterTally] = [createTally(), createTally()];
  const heldOut = new Map<number, string[]>();
  let [words, sentences] = [0, 0];
  const progress = startProgress('Cutting the corpus into words', files.length);

  async function* lines(): AsyncGenerator<string> {
    for (const [index, file] of files.entries()) {
      for await (const sentence of sentencesIn(file, simplified, plan.fileWords)) {
        const line = `${sentence.join(' ')}\n`;
        const hash = crc32(line);
        if (hash % HELD_OUT_ONE_IN === 0) {
          heldOut.set(hash, sentence);
          // The lowest hashes are an even sample of the whole corpus.
          if (heldOut.size > plan.heldOut) heldOut.delete(Math.max(...heldOut.keys()));
          continue;
        }
        for (const word of sentence) {
          wordTally.add(word, file.repeats);
          for (const character of word) characterTally.add(character, file.repeats);
        }
        words += file.repeats * sentence.length;
        sentences += file.repeats;
        yield line.repeat(file.repeats);
      }
      progress.update(index + 1);
    }
  }
  await pipeline(lines, createWriteStream(path)).finally(progress.stop);
  const counts = { wordCounts: wordTally.commonest(), characterCounts: characterTally.commonest() };
  return { words, sentences, heldOut: [...heldOut.values()], ...counts };
}

/** Line by line, so that every shard is an even sample however the corpus is sorted. */
async function deal(path: string, folder: string, shards: number): Promise<void> {
  const hands = Array.from({ length: shards }, (): string[] => []);
  const flush = async (): Promise<void> => {
    for (const [shard, hand] of hands.entries()) await appendFile(shardPath(folder, shard), hand.splice(0).join(''));
  };
  let dealt = 0;
  for await (const line of createInterface({ input: createReadStream(path) })) {
    hands[dealt++ % shards].push(`${line}\n`);
    if (dealt % BUFFERED_LINES === 0) await flush();
  }
  await flush();
}

const shardPath = (folder: string, shard: number): string => join(folder, `${shard}.txt`);

/** Prepares the corpus in `folder`, or finds it prepared there. */
export async function prepareCorpus(plan: CorpusPlan, simplified: Simplified, folder: string): Promise<Corpus> {
  const files: File[] = [];
  for (const { path, repeats } of plan.sources)
    files.push(...(await corpusFiles(path)).map((file) => ({ ...file, repeats })));
  const sources = files.map(({ name, bytes, repeats }) => [name, bytes, repeats]);
  const identity = createHash('sha256')
    .update(JSON.stringify([CORPUS_FORMAT, { ...plan, sources }, simplified]))
    .digest('hex');
  const record = join(folder, 'corpus.json');
  const found: Corpus | undefined = existsSync(record) ? JSON.parse(await readFile(record, 'utf8')) : undefined;
  if (found?.identity === identity) return found;

  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  const whole = join(folder, 'whole.txt');
  const survey = await segment(files, plan, simplified, whole);
  if (survey.heldOut.length === 0 || survey.sentences === 0) {
    const where = plan.sources.map(({ path }) => path).join(', ');
    throw new Error(`${where} has only ${survey.sentences} Chinese sentences, too few to hold any out. Add more text.`);
  }
  const shards = Math.ceil(survey.words / plan.shardWords);
  await deal(whole, folder, shards);
  await rm(whole);
  const corpus: Corpus = { identity, shards, shardSentences: Math.floor(survey.sentences / shards), ...survey };
  await replaceFile(record, JSON.stringify({ format: CORPUS_FORMAT, ...corpus }));
  return corpus;
}

export async function readShard(folder: string, { shardSentences }: Corpus, shard: number): Promise<string[][]> {
  const lines = (await readFile(shardPath(folder, shard), 'utf8')).split('\n').slice(0, -1);
  if (lines.length < shardSentences) throw new Error(`${shardPath(folder, shard)} is cut short. Delete ${folder}.`);
  return lines.slice(0, shardSentences).map((line) => line.split(' '));
}
