import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Random, seededRandom } from '../../../edge/core/random.ts';
import { startProgress } from '../../../edge/node/progress.ts';
import { articleTerms, indexArticle } from '../../../training/knowledge/article.ts';
import type { Encoder } from '../../../training/knowledge/encoder.ts';
import { mergeParts } from '../../../training/knowledge/merge.ts';
import { createPart, type Part } from '../../../training/knowledge/part.ts';
import { readArticles } from '../../../training/knowledge/sources/sources.ts';
import { openPackIn } from '../../../training/knowledge/trial-packs.ts';
import { benchFromR2 } from './from-r2.ts';
import type { Query } from './measure.ts';
import { agreementWithUnpruned } from './unpruned.ts';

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

interface Shape {
  size: number;
  dimensions: number;
}

/** Real term frequencies, and filler vectors. */
async function buildSynthetic(sources: string, pack: string, { size, dimensions }: Shape): Promise<void> {
  const corpus = await readCorpus(sources);
  const random = seededRandom(1);
  const filler = Float32Array.from({ length: dimensions }, () => random() - 0.5);
  const encoder: Encoder = { name: 'filler', dimensions, embed: () => filler };
  const partsFolder = `${pack}.parts`;
  await rm(partsFolder, { recursive: true, force: true });

  const parts: Part[] = [];
  const progress = startProgress('Outlines', size);
  for (let first = 0; first < size; first += PART_OUTLINES) {
    const part = createPart();
    const end = Math.min(size, first + PART_OUTLINES);
    for (let number = first; number < end; number++) {
      const { record } = await indexArticle({ title: `Synthetic page ${number}`, text: '' }, { encoder });
      part.add({ record, frequencies: blend(corpus, random) });
    }
    parts.push(await part.write(join(partsFolder, String(first))));
    progress.update(end);
  }
  progress.stop();
  await mergeParts(parts, pack, { encoder: encoder.name, dimensions, sources: [], layout: 'r2' });
  await rm(partsFolder, { recursive: true });
}

/** Measures a pack of `size` outlines, which it builds unless an earlier run has left it in `scratch`. */
export async function benchSynthetic(
  sources: string,
  scratch: string,
  queries: Query[],
  shape: Shape,
): Promise<object> {
  // Named as the shipped pack is, so that the shipped model reads it.
  const pack = join(scratch, `synthetic-${shape.size}`, 'wikipedia');
  if (!existsSync(pack)) await buildSynthetic(sources, pack, shape);
  const files = Object.values((await openPackIn(pack)).manifest.files);
  return {
    outlines: shape.size,
    files: files.length,
    bytes: files.reduce((sum, file) => sum + file.bytes, 0),
    agreement: await agreementWithUnpruned(pack, queries),
    ...(await benchFromR2(pack, queries)),
  };
}
