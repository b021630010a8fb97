import { loadGraphs, modelFolder, readModelFile, readVerifierManifest } from '../artifacts/model.ts';
import { KnowingError } from '../errors.ts';
import type { Host, Tensors } from '../host.ts';
import { sequenceRunner } from '../runtime/batches.ts';
import { createTokenizer, joined } from '../text/tokenizer.ts';
import { fitWindow } from '../text/window.ts';
import type { Inference, Verifier, VerifierName } from './verifier.ts';

/** Loads the entailment model, which reads two clean texts together, in both directions. */
export async function loadVerifier(host: Host, { id, version }: VerifierName): Promise<Verifier> {
  const manifest = await readVerifierManifest(host.read, id);
  if (manifest.version !== version) {
    throw new KnowingError(
      'artifact_unavailable',
      `${modelFolder(id)} is version ${manifest.version}, but the model was calibrated with ${version}. ` +
        'Serve the verifier that was built with the model.',
    );
  }
  const tokenizerFile = await readModelFile(host.read, manifest, 'tokenizer.json');
  const [words, classifier] = await loadGraphs(host, manifest, ['words', 'classifier']);
  // Built last, because it is large and the graphs need the room while they load.
  const tokenizer = createTokenizer(JSON.parse(new TextDecoder().decode(tokenizerFile)));
  const classify = async (inputs: Tensors): Promise<Tensors> =>
    classifier.run({ ...inputs, ...(await words.run(inputs)) });
  const run = sequenceRunner({ run: classify }, host.precision);
  return {
    async judge(pairs) {
      const windows = pairs.map(({ text_a, text_b }) =>
        fitWindow(tokenizer.encode(text_a), tokenizer.encode(text_b), manifest.max_tokens - 3),
      );
      const outputs = await run(
        windows.flatMap(({ a, b }) => [{ ids: joined(tokenizer, a, b) }, { ids: joined(tokenizer, b, a) }]),
      );
      const inference = (index: number): Inference => [...outputs[index].logits.data] as Inference;
      return windows.map(({ truncated }, index) => ({
        forward: inference(2 * index),
        backward: inference(2 * index + 1),
        truncated,
      }));
    },
  };
}
