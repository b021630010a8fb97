import { loadGraphs, modelFolder, readModelFile, readVerifierManifest } from '../../artifacts/model.ts';
import { KnowingError } from '../../errors.ts';
import type { Host, Tensors } from '../../host.ts';
import { sequenceRunner } from '../../runtime/batches.ts';
import { createTokenizer, joined } from '../../text/tokenizer.ts';
import { fitWindow } from '../../text/window.ts';
import { BOTH_WAYS, type Inference, type Verifier, type VerifierName } from '../v1/both-ways.ts';

/** Loads the entailment model, which reads two clean texts together. */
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
      const sequences = windows.map(({ a, b }, index) => {
        const ids = { forward: joined(tokenizer, a, b), backward: joined(tokenizer, b, a) };
        const { only } = pairs[index];
        return (only ? [only] : BOTH_WAYS).map((direction) => ({ ids: ids[direction] }));
      });
      const inferences = (await run(sequences.flat())).map(({ logits }) => [...logits.data] as Inference);
      return windows.map(({ truncated }, index) => {
        const [forward, backward = forward] = inferences.splice(0, sequences[index].length);
        return { forward, backward, truncated };
      });
    },
  };
}
