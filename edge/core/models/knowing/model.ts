// The Knowing family: a first stage predicts, a verifier reads the near-matches, and a calibration joins the two.

import { infoOf, loadTokenizer, type ModelManifest, readModelJson } from '../../artifacts/model.ts';
import { createOnce, together } from '../../once.ts';
import { foreignWordFor } from '../../text/reading.ts';
import type { Tokenizer } from '../../text/tokenizer.ts';
import { mapWithPauses, type Work } from '../../work.ts';
import type { Model, ModelContext, PairReading, Scorer, ScorerOptions } from '../family.ts';
import { decideV1 } from '../v1/decide.ts';
import { decide } from './decide.ts';
import { loadFirstStage, type Question } from './first-stage.ts';
import { type Decide, predict, read, type Stages } from './stages.ts';

/** By a manifest's format. Each row's calibration.json has its own shape. */
const DECIDERS: Record<number, Decide<never>> = { 1: decideV1, 2: decideV1, 3: decide };

export function openKnowing(manifest: ModelManifest, context: ModelContext): Model {
  const { host, openVerifier } = context;
  const once = createOnce();
  const foreignWord = foreignWordFor(infoOf(manifest).languages);
  const loadedTokenizer = (): Promise<Tokenizer> => once('tokenizer', () => loadTokenizer(host.read, manifest));

  async function tokenizerFor({ memo }: Work): Promise<Tokenizer> {
    const tokenizer = await loadedTokenizer();
    return { ...tokenizer, encode: (text) => memo(`ids of ${manifest.id}`, text, () => tokenizer.encode(text)) };
  }

  async function stages(options: ScorerOptions, work: Work): Promise<Stages<never>> {
    const [tokenizer, calibration, startFirstStage, verifier] = await together([
      tokenizerFor(work),
      once('calibration', () => readModelJson<never>(host.read, manifest, 'calibration.json')),
      once('first stage', () => loadFirstStage(manifest, context)),
      options.verify ? openVerifier(manifest.verifier) : undefined,
    ]);
    const firstStage = startFirstStage(tokenizer, options, work);
    return { manifest, tokenizer, foreignWord, firstStage, verifier, calibration, explain: options.explain, work };
  }

  return {
    start: async (options, work) => scorerOf(await stages(options, work)),
    async count(texts, work) {
      const { encode } = await tokenizerFor(work);
      return mapWithPauses(work, texts, (text) => encode(text).length + 2);
    },
  };
}

function scorerOf(stages: Stages<never>): Scorer<Question & PairReading> {
  const { manifest, tokenizer, firstStage, work } = stages;
  const decide = DECIDERS[manifest.format];
  return {
    // A vocabulary for many languages has few whole words.
    ...(!manifest.languages?.[1] && { isWord: (word) => tokenizer.encode(word).length === 1 }),
    link: firstStage.link,
    read: (pairs) => mapWithPauses(work, pairs, (pair) => read(stages, pair)),
    async score(readings, verify) {
      const predicted = await predict(stages, readings);
      const decisions = await decide(verify ? stages : { ...stages, verifier: undefined }, predicted);
      return decisions.map(({ score, verifier, truncated }, index) => {
        const { cosine: _, outlines, unmatched, ...scores } = predicted[index].prediction;
        const evidence = { ...scores, ...(verifier && { verifier }), outlines, ...(unmatched && { unmatched }) };
        return { score, truncated, evidence };
      });
    },
    async embed(texts) {
      const idsOf = (text: string): number[] => tokenizer.encode(text).slice(0, manifest.max_tokens - 2);
      return firstStage.embed(await mapWithPauses(work, texts, idsOf));
    },
  };
}
