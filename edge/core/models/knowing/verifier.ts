// The verifier reads two texts as one sequence. What its logits mean is the business of the model's format.

import {
  loadGraphs,
  type ModelName,
  modelFolder,
  readModelFile,
  readVerifierManifest,
  type VerifierManifest,
} from '../../artifacts/model.ts';
import { KnowingError } from '../../errors.ts';
import type { Host, Tensors } from '../../host.ts';
import { rowsOf, type Sequence, sequenceRunner, stack } from '../../runtime/batches.ts';
import { createTokenizer, joined, type Tokenizer } from '../../text/tokenizer.ts';
import { fitWindow } from '../../text/window.ts';
import type { Pair } from '../../types.ts';
import { createWork, mapWithPauses, type Work } from '../../work.ts';
import { MARKS, markedSequence } from './marks.ts';

/** One pass over a pair. */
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

/** How a kind of verifier gets from two texts' ids to `logits`. */
interface Reader {
  /** How many tokens it adds. */
  special: number;
  sequenceOf(tokenizer: Tokenizer, a: readonly number[], b: readonly number[]): Sequence;
  run(batch: Tensors): Promise<Tensors>;
}

/** One that started as an entailment model. In older folders its word table is a graph of its own. */
async function joinedReader(host: Host, manifest: VerifierManifest): Promise<Reader> {
  const names = manifest.graphs.words ? ['words', 'classifier'] : ['classifier'];
  const [classifier, words] = (await loadGraphs(host, manifest, names)).toReversed();
  return {
    special: 3,
    sequenceOf: (tokenizer, a, b) => ({ ids: joined(tokenizer, a, b) }),
    run: async (batch) => classifier.run({ ...batch, ...(await words?.run(batch)) }),
  };
}

/** One that started as a sentence encoder. Its head compares the two texts' states. */
async function markedReader(host: Host, manifest: VerifierManifest): Promise<Reader> {
  const [head, encoder] = await loadGraphs(host, manifest, ['head', 'encoder']);

  function compare({ states: { data, dims }, type_ids }: Tensors): Promise<Tensors> {
    const [, length, width] = dims;
    const first = type_ids.data.findIndex((type) => type >= MARKS);
    return head.run({
      states_a: { data: data.subarray(0, first * width), dims: [1, first, width] },
      states_b: { data: data.subarray(first * width), dims: [1, length - first, width] },
    });
  }

  return {
    special: 4,
    sequenceOf: markedSequence,
    async run(batch) {
      const { ids, type_ids } = batch;
      const { states } = await encoder.run(batch);
      const rows = [];
      for (let row = 0; row < ids.dims[0]; row++) rows.push(await compare(rowsOf({ states, type_ids }, row, 1)));
      return stack(rows);
    },
  };
}

export async function loadVerifier(host: Host, name: ModelName): Promise<Verifier> {
  const manifest = await readVerifierManifest(host.read, name.id);
  if (manifest.version !== name.version) {
    const cause = `${modelFolder(name.id)} is version ${manifest.version}, but the model was calibrated with ${name.version}`;
    throw new KnowingError('artifact_unavailable', `${cause}. Serve the verifier that was built with the model.`);
  }
  const tokenizerFile = await readModelFile(host.read, manifest, 'tokenizer.json');
  const { special, sequenceOf, run } = await (manifest.graphs.head ? markedReader : joinedReader)(host, manifest);
  // Built last, because it is large and the graphs need the room while they load.
  const tokenizer = createTokenizer(JSON.parse(new TextDecoder().decode(tokenizerFile)));
  const classify = sequenceRunner({ run }, host);
  return {
    async judge(pairs, work = createWork(host)) {
      const idsOf = (text: string): number[] => work.memo(`ids of ${name.id}`, text, () => tokenizer.encode(text));
      const windows = await mapWithPauses(work, pairs, ({ text_a, text_b }) =>
        fitWindow(idsOf(text_a), idsOf(text_b), manifest.max_tokens - special),
      );
      const sequences = windows.map(({ a, b }) => sequenceOf(tokenizer, a, b));
      const outputs = await classify(sequences, work);
      return windows.map(({ truncated }, index) => ({ logits: [...outputs[index].logits.data], truncated }));
    },
  };
}
