// The request path for Chinese: the same clean-up, glossary and `strict` as English, around another model.
import type { Glossary } from '../knowledge/glossary/glossary.ts';
import type { ChineseScorer } from '../models/bimpm/network.ts';
import { type Accepted, acceptPairs, acceptTexts, inChunks, settle, termsFactor } from '../session.ts';
import type { ModelInfo, Pair, Session, SessionOptions, Verdict } from '../types.ts';

export function createChineseSession(
  info: ModelInfo,
  scorer: ChineseScorer,
  glossary: Glossary,
  { threshold = info.threshold, strict, signal }: SessionOptions,
): Session {
  async function checkChunk(pairs: Accepted[]): Promise<Verdict[]> {
    const scorings = await scorer.score(pairs.map(({ text_a, text_b }) => ({ text_a, text_b })));
    return scorings.map((scoring, index) => {
      const settled = settle(pairs[index], scoring, glossary, strict);
      const score = settled ?? scoring.score * termsFactor(pairs[index]);
      return {
        paraphrase: score >= threshold,
        score,
        threshold,
        model: info.id,
        version: info.version,
        tokens: scoring.tokens,
        warnings: settled === 0 ? [...scoring.warnings, 'literal_mismatch'] : scoring.warnings,
      };
    });
  }

  const checkMany = async (pairs: readonly Pair[]): Promise<Verdict[]> =>
    inChunks(acceptPairs(pairs, glossary), signal, checkChunk);
  return {
    model: info,
    threshold,
    glossary,
    checkMany,
    screen: async (pairs) => (await checkMany(pairs)).map(({ score }) => score),
    embed: async (texts) => inChunks(acceptTexts(texts, glossary), signal, (chunk) => scorer.embed(chunk)),
  };
}
