// Pairs from a corpus, before the teachers have seen them: rewordings, near neighbours and small edits.
import { chunk } from 'es-toolkit/array';
import { type Random, shuffled } from '../../../edge/core/random.ts';
import type { Pair } from '../../../edge/core/types.ts';
import { tf } from '../../tf.ts';
import type { Corpus, Quota } from '../corpora.ts';
import { pick } from '../generated/scene.ts';
import { distinctPairs, textKey } from '../keys.ts';
import type { GroupedText } from '../readers/open.ts';
import { drawEdit, type Thesaurus } from './edits.ts';
import type { Teachers } from './teachers.ts';

export interface Drawn extends Pair {
  /** `rewording`, `neighbour`, or the kind of an edit. */
  kind: string;
  /** What the way in which the pair was made adds to the teachers' logit. */
  prior: number;
}

/** Texts searched for each neighbour that is wanted. The nearest of more texts is a harder case. */
const POOL = 3;
/** How many of a text's nearest are looked at. */
const NEAREST = 24;

const differ = ({ text_a, text_b }: Pair): boolean => textKey(text_a) !== textKey(text_b);
const some = (pairs: Drawn[], count = 0): Drawn[] => distinctPairs(pairs.filter(differ)).slice(0, count);

/** For each vector the nearest ones, best first. It is among its own. */
function nearestOf(vectors: Float32Array[]): { index: number; cosine: number }[][] {
  return tf.tidy(() => {
    const all = tf.tensor(vectors);
    const count = Math.min(NEAREST, vectors.length);
    return chunk(vectors, 512).flatMap((rows) => {
      const [indices, cosines] = tf.tidy(() => {
        const best = tf.topk(tf.matMul(tf.tensor(rows), all, false, true), count);
        return [best.indices.arraySync(), best.values.arraySync()] as number[][][];
      });
      return indices.map((row, at) => row.map((index, rank) => ({ index, cosine: cosines[at][rank] })));
    });
  }) as { index: number; cosine: number }[][];
}

export async function drawPairs(
  texts: readonly GroupedText[],
  { groups: shared, within = 0, between = 0 }: Corpus,
  quota: Quota,
  { embed, thesaurus, random }: { embed: Teachers['embed']; thesaurus: Thesaurus; random: Random },
): Promise<Drawn[]> {
  // Groups stay together, and so do a text without one and the group before it, which may be about the same thing.
  const runs = chunk(texts, shared === 'meaning' ? 12 : 1);
  const pool = shuffled(runs, random)
    .flat()
    .slice(0, POOL * Math.max(quota.neighbours ?? 0, 1));
  const nearest = nearestOf(
    await embed(
      'Finding neighbours',
      pool.map(({ text }) => text),
    ),
  );
  const nearPairs = (sameGroup: boolean, ranks: number): (Drawn & { cosine: number })[] =>
    pool.flatMap(({ text, group }, at) => {
      const fitting = nearest[at].filter(
        ({ index }) => index !== at && (group !== undefined && pool[index].group === group) === sameGroup,
      );
      if (fitting.length === 0) return [];
      const { index, cosine } = pick(fitting.slice(0, ranks), random);
      const [kind, prior] = sameGroup ? ['rewording', within] : ['neighbour', between];
      return [{ text_a: text, text_b: pool[index].text, kind, prior, cosine }];
    });

  // Most texts' nearest is plainly something else, so the nearer pairs are favoured.
  const neighbours = nearPairs(false, 2)
    .map((pair) => ({ pair, rank: pair.cosine + 0.25 * random() }))
    .sort((a, b) => b.rank - a.rank)
    .map(({ pair }) => pair);

  const groups = [...Map.groupBy(texts, ({ group }) => group)].filter(([group, { length }]) => group && length > 1);
  const inGroups = (): Drawn[] =>
    groups.map(([, members]) => {
      const [a, b] = shuffled(members, random);
      return { text_a: a.text, text_b: b.text, kind: 'rewording', prior: within };
    });
  const rewordings = shuffled(shared === 'intent' ? nearPairs(true, NEAREST) : [...inGroups(), ...inGroups()], random);

  // A reversal is often made to a rewording, so that the size of a change does not give its label away.
  const edits = Array.from({ length: 12 * (quota.edits ?? 0) }, (): Drawn[] => {
    const { kind, prior, apply } = drawEdit(random);
    const { text } = pick(texts, random);
    const isReworded = shared === 'meaning' && rewordings.length > 0 && prior < 0 && random() < 0.4;
    const { text_a, text_b } = isReworded ? pick(rewordings, random) : { text_a: text, text_b: text };
    const edited = apply(text_b, random, thesaurus);
    return edited === undefined ? [] : [{ text_a, text_b: edited, kind, prior }];
  }).flat();

  return [...some(rewordings, quota.rewordings), ...some(neighbours, quota.neighbours), ...some(edits, quota.edits)];
}
