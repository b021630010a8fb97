// The verifier reads two texts as one sequence. What its logits mean is the business of the model's format.

import { loadGraphs, type ModelName, modelFolder, readModelFile, readVerifierManifest } from '../../artifacts/model.ts';
import { KnowingError } from '../../errors.ts';
import type { Host, Tensors } from '../../host.ts';
import { sequenceRunner } from '../../runtime/batches.ts';
import { createTokenizer, joined } from '../../text/tokenizer.ts';
import { fitWindow } from '../../text/window.ts';
import type { Pair } from '../../types.ts';
import { createWork, mapWithPauses, type Work } from '../../work.ts';

/** One pass over `[CLS] text_a [SEP] text_b [SEP]`. */
export interface Judgement {
  logits: number[];
  truncated: boolean;
}

export interface Verifier {
  /** Reads each pair of clean texts once, in the order and the letter case in which they are given. */
  judge(pairs: readonly Pair[], work?: Work): Promise<Judgement[]>;
}

/** `name` has the version that the asking model was calibrated with. */
export type OpenVerifier = (name: ModelName) => Promise<Verifier>;

export async function loadVerifier(host: Host, name: ModelName): Promise<Verifier> {
  const manifest = await readVerifierManifest(host.read, name.id);
  if (manifest.version !== name.version) {
    const cause = `${modelFolder(name.id)} is version ${manifest.version}, but the model was calibrated with ${name.version}`;
    throw new KnowingError('artifact_unavailable', `${cause}. Serve the verifier that was built with the model.`);
  }
  const tokenizerFile = await readModelFile(host.read, manifest, 'tokenizer.json');
  // In older folders the word table is a graph of its own.
  const names = manifest.graphs.words ? ['words', 'classifier'] : ['classifier'];
  const [classifier, words] = (await loadGraphs(host, manifest, names)).toReversed();
  // Built last, because it is large and the graphs need the room while they load.
  const tokenizer = createTokenizer(JSON.parse(new TextDecoder().decode(tokenizerFile)));
  const classify = async (inputs: Tensors): Promise<Tensors> =>
    classifier.run({ ...inputs, ...(await words?.run(inputs)) });
  const run = sequenceRunner({ run: classify }, host);
  return {
    async judge(pairs, work = createWork(host)) {
      const idsOf = (text: string): number[] => work.memo(`ids of ${name.id}`, text, () => tokenizer.encode(text));
      const windows = await mapWithPauses(work, pairs, ({ text_a, text_b }) =>
        fitWindow(idsOf(text_a), idsOf(text_b), manifest.max_tokens - 3),
      );
      const sequences = windows.map(({ a, b }) => ({ ids: joined(tokenizer, a, b) }));
      const outputs = await run(sequences, work);
      return windows.map(({ truncated }, index) => ({ logits: [...outputs[index].logits.data], truncated }));
    },
  };
}
