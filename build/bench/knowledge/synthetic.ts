import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Random, seededRandom } from '../../../edge/core/random.ts';
import { articleTerms, indexArticle } from '../../../training/knowledge/article.ts';
import type { Encoder } from '../../../training/knowledge/encoder.ts';
import { exhaustiveBm25 } from '../../../training/knowledge/exhaustive.ts';
import { mergeParts } from '../../../training/knowledge/merge.ts';
import { createPart, type Part } from '../../../training/knowledge/part.ts';
import { readArticles } from '../../../training/knowledge/sources/sources.ts';
import { startProgress } from '../../../training/progress.ts';
import { agreement, coldCosts, type Query } from './measure.ts';

const PART_OUTLINES = 50_000;
const MAIN_SHARE = 0.7;
/** A term that one real outline has gets this many spellings, so that the vocabulary grows with the collection. */
const SPELLINGS = 8;

interface Corpus {
  terms: string[];
  outlinesWith: number[];
  /** Term numbers and their frequencies, alternately. */
  outlines: Uint32Array[];
}

async function readCorpus(sources: string): Promise<Corpus> {
  const numbers = new Map<string, number>();
  const corpus: Corpus = { terms: [], outlinesWith: [], outlines: [] };
  for await (const article of readArticles([sources])) {
    const postings: number[] = [];
    for (const [term, frequency] of articleTerms(article)) {
      const number = numbers.get(term) ?? corpus.terms.push(term) - 1;
      numbers.set(term, number);
      corpus.outlinesWith[number] = (corpus.outlinesWith[number] ?? 0) + 1;
      postings.push(number, frequency);
    }
    corpus.outlines.push(new Uint32Array(postings));
  }
  return corpus;
}

/** Most terms of one real outline and some of another, which leaves each term about as common as it really is. */
function blend({ terms, outlinesWith, outlines }: Corpus, random: Random): Map<string, number> {
  const frequencies = new Map<string, number>();
  for (const share of [1 - MAIN_SHARE, MAIN_SHARE]) {
    const postings = outlines[Math.floor(random() * outlines.length)];
    for (let at = 0; at < postings.length; at += 2) {
      if (random() >= share) continue;
      const spelling = outlinesWith[postings[at]] === 1 ? Math.floor(random() * SPELLINGS) : 0;
      frequencies.set(spelling === 0 ? terms[postings[at]] : terms[postings[at]] + spelling, postings[at + 1]);
    }
  }
  return frequencies;
}

/** Builds a pack of `size` outlines with real term frequencies and filler vectors, and measures its queries. */
export async function benchSynthetic(
  sources: string,
  scratch: string,
  queries: Query[],
  { size, dimensions }: { size: number; dimensions: number },
): Promise<object> {
  const corpus = await readCorpus(sources);
  const random = seededRandom(1);
  const filler = Float32Array.from({ length: dimensions }, () => random() - 0.5);
  const encoder: Encoder = { name: 'filler', dimensions, embed: () => filler };
  const exhaustive = exhaustiveBm25(queries);
  const [partsFolder, pack] = [join(scratch, 'synthetic.parts'), join(scratch, 'synthetic')];
  await rm(partsFolder, { recursive: true, force: true });

  const parts: Part[] = [];
  const progress = startProgress('Outlines', size);
  for (let first = 0; first < size; first += PART_OUTLINES) {
    const part = createPart();
    for (let number = first; number < Math.min(size, first + PART_OUTLINES); number++) {
      const { record } = await indexArticle({ title: `Synthetic page ${number}`, text: '' }, { encoder });
      const frequencies = blend(corpus, random);
      part.add({ record, frequencies });
      exhaustive.add(frequencies);
    }
    parts.push(await part.write(join(partsFolder, String(first))));
    progress.update(first + PART_OUTLINES);
  }
  progress.stop();
  const started = performance.now();
  const { files } = await mergeParts(parts, pack, { encoder: encoder.name, dimensions, sources: [], layout: 'r2' });
  const mergeSeconds = (performance.now() - started) / 1000;
  await rm(partsFolder, { recursive: true });

  return {
    outlines: size,
    mergeSeconds,
    files: Object.keys(files).length,
    bytes: Object.values(files).reduce((sum, file) => sum + file.bytes, 0),
    agreement: await agreement(pack, queries, exhaustive.scores, (title) => [Number(title.split(' ')[2])]),
    cold: await coldCosts(pack, queries),
  };
}
