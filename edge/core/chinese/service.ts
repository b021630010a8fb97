import { type BimpmManifest, readModelJson, readModelManifest } from '../artifacts/model.ts';
import { KnowingError } from '../errors.ts';
import type { Host, Segmenter } from '../host.ts';
import { type ChineseScorer, createScorer, loadBimpm } from '../models/bimpm/network.ts';
import { type ChineseReader, createReader } from '../models/bimpm/reading.ts';
import { createOnce } from '../once.ts';

export type ModelName = Pick<BimpmManifest, 'id' | 'version'>;

/** The Chinese models of an artifacts folder, which may run in another Worker. */
export interface ChineseService {
  /** How many words each clean text has. Loads no weights. */
  count(model: ModelName, texts: readonly string[]): Promise<number[]>;
  /** Loads the model, once, and gives a scorer for one session. */
  start(model: ModelName, keepTokens?: number): Promise<ChineseScorer>;
}

export function createChineseService(host: Host, segmenter: () => Promise<Segmenter>): ChineseService {
  const once = createOnce();

  const manifestOf = ({ id, version }: ModelName): Promise<BimpmManifest> =>
    once(`manifest ${id} ${version}`, async () => {
      const manifest = await readModelManifest(host.read, id);
      if (manifest.kind === 'bimpm' && manifest.version === version) return manifest;
      const cause = `Version ${version} of ${id} is asked for, and the artifacts hold ${manifest.version}`;
      throw new KnowingError('artifact_unavailable', `${cause}. Deploy every Worker with the same artifacts.`);
    });
  const readerOf = (manifest: BimpmManifest): Promise<ChineseReader> =>
    once(`reader ${manifest.id}`, async () =>
      createReader(await readModelJson(host.read, manifest, 'vocabulary.json'), await segmenter()),
    );

  return {
    async count(name, texts) {
      const reader = await readerOf(await manifestOf(name));
      return texts.map((text) => reader.wordsOf(text).length);
    },
    async start(name, keepTokens) {
      const manifest = await manifestOf(name);
      const model = await once(`graphs ${manifest.id}`, () => loadBimpm(host, manifest));
      return createScorer(model, await readerOf(manifest), keepTokens);
    },
  };
}
