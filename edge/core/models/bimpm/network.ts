// Runs BiMPM. A model is one voter or several, which share a reader and an ELMo.
import { LRUCache } from 'lru-cache';
import { type BimpmManifest, loadGraphs, readModelJson } from '../../artifacts/model.ts';
import type { Graph, Host } from '../../host.ts';
import { mapWithPauses, type Work } from '../../work.ts';
import type { Scorer } from '../family.ts';
import { sigmoid } from '../probability.ts';
import { inBatches, padded, textInputs, unpadded, wordIds } from './padding.ts';
import type { WordReader, WordReading } from './reading.ts';
import { textVector } from './vector.ts';

/** A model's calibration.json: the line that calibrates each voter's logit. */
export interface BimpmCalibration {
  voters: { slope: number; bias: number }[];
}

export interface Bimpm {
  elmo?: Graph;
  voters: { encoder: Graph; matcher: Graph }[];
  calibration: BimpmCalibration;
  maxTokens: number;
}

/** A text's words, and each voter's context states [words, width]. */
interface Encoded {
  words: string[];
  states: Float32Array[];
}

/** The median of the voters' probabilities, which reaches a threshold just when most of them do. */
export function votedScore({ voters }: BimpmCalibration, logits: readonly number[]): number {
  const scores = voters.map(({ slope, bias }, voter) => sigmoid(slope * logits[voter] + bias));
  return scores.sort((a, b) => a - b)[Math.floor(scores.length / 2)];
}

export async function loadBimpm(host: Host, manifest: BimpmManifest): Promise<Bimpm> {
  const calibration = await readModelJson<BimpmCalibration>(host.read, manifest, 'calibration.json');
  const votersGraphs = calibration.voters.flatMap((_, voter) => [`encoder${voter}`, `matcher${voter}`]);
  const names = [...(manifest.graphs.elmo ? ['elmo'] : []), ...votersGraphs];
  const graphs = await loadGraphs(host, manifest, names);
  const graphOf = (name: string): Graph => graphs[names.indexOf(name)];
  const voters = calibration.voters.map((_, voter) => ({
    encoder: graphOf(`encoder${voter}`),
    matcher: graphOf(`matcher${voter}`),
  }));
  return { elmo: graphOf('elmo'), voters, calibration, maxTokens: manifest.max_tokens };
}

async function encodeBatch({ elmo, voters }: Bimpm, reader: WordReader, texts: string[][]): Promise<Encoded[]> {
  const inputs = textInputs(texts, reader);
  const layers = await elmo?.run(inputs);
  const states: Float32Array[][] = [];
  for (const { encoder } of voters) states.push(unpadded((await encoder.run({ ...inputs, ...layers })).states, texts));
  return texts.map((words, row) => ({ words, states: states.map((own) => own[row]) }));
}

async function matchBatch(model: Bimpm, reader: WordReader, pairs: Encoded[][]): Promise<number[]> {
  const texts = [...pairs.map(([a]) => a), ...pairs.map(([, b]) => b)];
  const words = wordIds(
    texts.map((text) => text.words),
    reader,
  );
  const logits: ArrayLike<number>[] = [];
  for (const [voter, { matcher }] of model.voters.entries()) {
    const own = texts.map(({ states }) => states[voter]);
    logits.push((await matcher.run({ words, states: padded(own, words.dims[1]) })).logits.data);
  }
  const logitsOf = (row: number): number[] => logits.map((own) => own[row]);
  return pairs.map((_, row) => votedScore(model.calibration, logitsOf(row)));
}

export function createScorer(model: Bimpm, reader: WordReader, keepTokens: number, work: Work): Scorer<WordReading> {
  const kept = new LRUCache<string, Encoded>({
    maxSize: Math.max(1, Math.ceil(keepTokens)),
    sizeCalculation: ({ words }) => words.length,
  });
  const keyOf = (words: string[]): string => words.join(' ');

  async function encode(texts: string[][]): Promise<Encoded[]> {
    const found = new Map(texts.map(keyOf).map((key) => [key, kept.get(key)]));
    const missing = [...found].filter(([, encoded]) => !encoded).map(([key]) => key.split(' '));
    const lengthOf = ({ length }: string[]): number => length;
    for (const encoded of await inBatches(work, missing, lengthOf, (batch) => encodeBatch(model, reader, batch))) {
      found.set(keyOf(encoded.words), encoded);
      kept.set(keyOf(encoded.words), encoded);
    }
    return texts.map((words) => found.get(keyOf(words)) as Encoded);
  }

  /** Texts that read the same, as one in traditional and one in simplified characters may, need no model. */
  const readsTheSame = ({ a, b, hidesDifference }: WordReading): boolean => !hidesDifference && keyOf(a) === keyOf(b);

  async function scoreBatch(readings: WordReading[]): Promise<number[]> {
    const encoded = await encode(readings.flatMap(({ a, b }) => [a, b]));
    const pairs = readings.map((_, index) => encoded.slice(2 * index, 2 * index + 2));
    return matchBatch(model, reader, pairs);
  }

  return {
    read: (pairs) => mapWithPauses(work, pairs, (pair) => reader.readPair(pair, model.maxTokens)),
    async score(readings) {
      const open = readings.filter((reading) => !readsTheSame(reading));
      const scores = await inBatches(work, open, ({ a, b }) => 2 * Math.max(a.length, b.length), scoreBatch);
      return readings.map((reading) => ({ score: scores[open.indexOf(reading)] ?? 1 }));
    },
    async embed(texts) {
      const wordsOf = (text: string): string[] => reader.wordsOf(text).slice(0, model.maxTokens);
      const encoded = await encode(await mapWithPauses(work, texts, wordsOf));
      return encoded.map(({ words, states }) => textVector(words, states[0]));
    },
  };
}
