// The BiMPM family, which reads the words that Jieba cuts.
import { type BimpmManifest, readModelJson } from '../../artifacts/model.ts';
import type { Segmenter } from '../../host.ts';
import { createOnce } from '../../once.ts';
import { mapWithPauses, type Work } from '../../work.ts';
import type { Model, ModelContext } from '../family.ts';
import { createScorer, loadBimpm } from './network.ts';
import { createReader, type WordReader } from './reading.ts';

export function openBimpm(manifest: BimpmManifest, { host }: ModelContext): Model {
  const once = createOnce();
  const loadSegmenter = host.segmenter as () => Promise<Segmenter>;

  async function readerFor({ memo }: Work): Promise<WordReader> {
    const startReader = await once('reader', async () =>
      createReader(await readModelJson(host.read, manifest, 'vocabulary.json'), await loadSegmenter()),
    );
    return startReader((text, read) => memo(`words of ${manifest.id}`, text, read));
  }

  return {
    async count(texts, work) {
      const { wordsOf } = await readerFor(work);
      return mapWithPauses(work, texts, (text) => wordsOf(text).length);
    },
    async start({ keepTokens }, work) {
      const network = await once('graphs', () => loadBimpm(host, manifest));
      return createScorer(network, await readerFor(work), keepTokens, work);
    },
  };
}
