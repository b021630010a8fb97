// Format 1 of the link, in which the verifier's Worker and the Chinese Worker each had calls of their own. A deploy or
// a rollback replaces one Worker at a time, and in between the two formats meet, in either direction.
import type { ModelName } from '../core/artifacts/model.ts';
import type { PairReading } from '../core/models/family.ts';
import { type DirectedPair, type Entailment, readBothWays } from '../core/models/v1/both-ways.ts';
import type { Pair } from '../core/types.ts';
import { type Calls, LINK_FORMAT, type Outcome } from './link-calls.ts';

type Scored = PairReading & { score: number };

interface VerifierV1 {
  judge(pairs: readonly DirectedPair[]): Promise<Entailment[]>;
}

interface ScorerV1 {
  score(pairs: readonly Pair[]): Promise<Scored[]>;
  embed(texts: readonly string[]): Promise<Float32Array[]>;
}

interface ChineseV1 {
  count(name: ModelName, texts: readonly string[]): Promise<Outcome<number[]>>;
  start(name: ModelName, keepTokens?: number): Promise<Outcome<ScorerV1>>;
}

const mapOutcome = <In, Out>(outcome: Outcome<In>, change: (value: In) => Out): Outcome<Out> =>
  'failure' in outcome ? outcome : { value: change(outcome.value) };

/** For a public Worker of format 1, which names a verifier as it opens the link, and a Chinese model in each call. */
export async function asFormat1(callsOf: (name: ModelName) => Calls, verifierName?: ModelName): Promise<object> {
  if (verifierName) {
    const outcome = await callsOf(verifierName).startVerifier();
    if ('failure' in outcome) return outcome;
    return { judge: (pairs) => readBothWays(outcome.value, pairs) } satisfies VerifierV1;
  }
  return {
    count: (name, texts) => callsOf(name).count(texts),
    start: async (name, keepTokens = 4096) =>
      mapOutcome(await callsOf(name).start({ verify: false, explain: false, keepTokens }), (scorer) => ({
        embed: scorer.embed,
        async score(pairs) {
          const readings = await scorer.read(pairs);
          return (await scorer.score(readings, false)).map(({ score }, index) => ({ ...readings[index], score }));
        },
      })),
  } satisfies ChineseV1;
}

/** From what a Worker of format 1 answers as its link is opened. It has only the calls of its own kind of model. */
export function fromFormat1(answer: object, name: ModelName): Calls {
  const [chinese, verifier] = [answer as ChineseV1, answer as VerifierV1 | { failure: string }];
  return {
    format: LINK_FORMAT,
    count: (texts) => chinese.count(name, texts),
    start: async ({ keepTokens }) =>
      mapOutcome(await chinese.start(name, keepTokens), (scorer) => ({
        // It reads and scores in one call, so a reading holds its score.
        read: (pairs) => scorer.score(pairs),
        score: async (readings) => readings as Scored[],
        embed: (texts) => scorer.embed(texts),
      })),
    async startVerifier() {
      if ('failure' in verifier) return verifier;
      const judge = async (pairs: readonly Pair[]): Promise<{ logits: number[]; truncated: boolean }[]> => {
        const entailments = await verifier.judge(pairs.map((pair) => ({ ...pair, only: 'forward' })));
        return entailments.map(({ forward, truncated }) => ({ logits: forward, truncated }));
      };
      return { value: { judge } };
    },
  };
}
