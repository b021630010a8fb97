// The verifier is not trained here: it is pruned, quantized and held against the original.
import { modelFolder, type VerifierManifest } from '../../edge/core/artifacts/model.ts';
import type { Host } from '../../edge/core/host.ts';
import { loadVerifier } from '../../edge/core/models/knowing/verifier.ts';
import { acceptPair } from '../../edge/core/prepare.ts';
import { createTokenizer, joined } from '../../edge/core/text/tokenizer.ts';
import { fitWindow } from '../../edge/core/text/window.ts';
import type { Pair } from '../../edge/core/types.ts';
import { agreement, rounded } from '../evaluate/figures.ts';
import { slices } from '../fit/schedule.ts';
import { packTokens, withWeights } from '../fit/tf-ops.ts';
import { loadPretrained, type Pretrained } from '../models/pretrained.ts';
import { classify, MAX_TOKENS } from '../models/transformer.ts';
import { mapWithProgress } from '../progress.ts';
import { tf } from '../tf.ts';
import { verifierCard } from './card.ts';
import { describeFiles, jsonFile, writeModel } from './folder.ts';
import { verifierGraphs } from './graphs.ts';
import { pruneVocabulary } from './prune.ts';

export const VERIFIER_ID = 'verifier';
export const VERIFIER_SOURCE = 'cross-encoder/nli-deberta-v3-xsmall';
/** With 32,000 the original's class is kept on only 95% of pairs, and many more would not fit in an isolate. */
const FREQUENT_PIECES = 52_000;

/** What its authors trained it on. */
const TERMS: VerifierManifest['terms'] = {
  commercial: true,
  data: [
    { name: 'snli', licence: 'CC-BY-SA-4.0', commercial: true },
    {
      name: 'multi-nli',
      licence: "The Open American National Corpus's licence, CC-BY-3.0, CC-BY-SA-3.0 and public domain",
      commercial: true,
    },
  ],
};

/** The float model's logits for each pair, with `text_a` as the premise. */
export function originalLogits({ config, weights, tokenizer: file }: Pretrained, pairs: readonly Pair[]): number[][] {
  const tokenizer = createTokenizer(file);
  const sequences = pairs.map(({ text_a, text_b }) => {
    const { a, b } = fitWindow(tokenizer.encode(text_a), tokenizer.encode(text_b), MAX_TOKENS - 3);
    return { ids: joined(tokenizer, a, b) };
  });
  return withWeights(weights, (o) =>
    slices(sequences, 8).flatMap((batch) =>
      tf.tidy(() => classify(o, config, packTokens(batch)).arraySync() as number[][]),
    ),
  );
}

/** Writes the verifier into `out`. `sample` is the pairs on which it is held against the original. */
export async function exportVerifier(host: Host, out: string, sample: readonly Pair[]): Promise<VerifierManifest> {
  const original = await loadPretrained(VERIFIER_SOURCE);
  const pruned = pruneVocabulary(original, FREQUENT_PIECES);
  const { graphs, files } = verifierGraphs(pruned.config, pruned.weights);
  files.set('tokenizer.json', jsonFile(pruned.tokenizer));
  const { format, ...described } = describeFiles(files);
  const training = { source: VERIFIER_SOURCE, pieces: pruned.weights.get('words')?.shape[0] };
  const manifest: VerifierManifest = {
    format,
    id: VERIFIER_ID,
    kind: 'verifier',
    max_tokens: MAX_TOKENS,
    terms: TERMS,
    metrics: {},
    training,
    graphs,
    ...described,
  };

  const drafted = new Map(files).set('manifest.json', jsonFile(manifest));
  const read = async (path: string): Promise<Uint8Array> =>
    drafted.get(path.slice(modelFolder(VERIFIER_ID).length + 1)) as Uint8Array;
  const verifier = await loadVerifier({ ...host, read }, manifest);
  const pairs = sample.map((pair) => acceptPair(pair));
  const exported = await mapWithProgress('Checking the verifier', pairs, verifier.judge);
  const classOf = (logits: number[]): number => logits.indexOf(Math.max(...logits));
  const same = agreement(
    exported.map(({ logits }) => classOf(logits)),
    originalLogits(original, pairs).map(classOf),
  );
  manifest.metrics.int8 = { pairs: pairs.length, agreement: rounded(same) };

  await writeModel(out, manifest, files, verifierCard(manifest));
  return manifest;
}
