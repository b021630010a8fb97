// The verifier as files, and back.
import {
  MODEL_FORMAT,
  readModelJson,
  readVerifierManifest,
  type VerifierManifest,
} from '../../edge/core/artifacts/model.ts';
import type { Host, ReadFile } from '../../edge/core/host.ts';
import { asVerifierReads } from '../../edge/core/models/knowing/decide.ts';
import { loadVerifier } from '../../edge/core/models/knowing/verifier.ts';
import { acceptPair } from '../../edge/core/prepare.ts';
import type { Example } from '../data/example.ts';
import { agreement, rounded } from '../evaluate/figures.ts';
import type { Stage } from '../fit/stage.ts';
import { sameLogits } from '../fit/verifier-task.ts';
import type { Pretrained } from '../models/pretrained.ts';
import { MAX_TOKENS } from '../models/transformer.ts';
import { DEFAULT_VERIFIER } from '../recipes/recipe.ts';
import { type Folder, importWeights, readerOf, type VerifierProvenance } from './draft.ts';
import { describeFiles, jsonFile } from './folder.ts';
import { type Store, verifierGraphs } from './graphs.ts';

export interface Verifier extends Pretrained {
  id: string;
  /** The checkpoint that it started from, and those that labelled its pairs. */
  backbone: string;
  teachers: string[];
  stages: Stage[];
  terms: VerifierManifest['terms'];
}

export function draftVerifier(
  { id, weights, tokenizer, terms, ...training }: Verifier,
  store?: Store,
): Folder<VerifierManifest> {
  const { graphs, files } = verifierGraphs(training.config, weights, store);
  files.set('tokenizer.json', jsonFile(tokenizer));
  const described = { id, kind: 'verifier', max_tokens: MAX_TOKENS, terms, metrics: {} } as const;
  return {
    files,
    manifest: {
      format: MODEL_FORMAT,
      ...described,
      training: training satisfies VerifierProvenance,
      graphs,
      ...describeFiles(files),
    },
  };
}

/** `sample` is the pairs on which the int8 files are held against the float weights. */
export async function exportVerifier(
  verifier: Verifier,
  host: Host,
  sample: Example[],
  store?: Store,
): Promise<Folder<VerifierManifest>> {
  const draft = draftVerifier(verifier, store);
  const { judge } = await loadVerifier({ ...host, read: readerOf([draft], host.read) }, draft.manifest);
  const judgements = await judge(sample.map((pair) => asVerifierReads(acceptPair(pair))));
  const same = agreement(
    judgements.map(({ logits }) => logits[6] > 0),
    sameLogits(verifier, sample).map((logit) => logit > 0),
  );
  draft.manifest.metrics.int8 = { pairs: sample.length, agreement: rounded(same) };
  return draft;
}

/** An exported verifier with its weights turned back into floats, to be trained further. */
export async function importVerifier(read: ReadFile, id = DEFAULT_VERIFIER): Promise<Verifier> {
  const manifest = await readVerifierManifest(read, id);
  return {
    id,
    ...(manifest.training as VerifierProvenance),
    terms: manifest.terms,
    weights: await importWeights(read, manifest),
    tokenizer: await readModelJson(read, manifest, 'tokenizer.json'),
  };
}
