import type { ModelManifest } from '../../edge/core/artifacts/model.ts';
import { seededRandom, shuffled } from '../../edge/core/random.ts';
import type { DataTerms } from '../../edge/core/types.ts';
import { CORPORA, type CorpusName, type Teaching, THESAURUS_SETS } from '../data/corpora.ts';
import type { Example, Split } from '../data/example.ts';
import { loadSet, type SetName, termsOf } from '../data/sets.ts';
import { ENGLISH_WIKIPEDIA, LEAD_TERMS } from '../data/texts.ts';
import { type Mix, OWN_DATA, type Recipe, type VerifierRecipe } from './recipe.ts';
import { VERIFIER } from './verifier.ts';

/** The examples of a mix, by set. A smaller sample of a set is part of every larger one. */
export async function loadMix(mix: Mix, split: Split): Promise<Map<string, Example[]>> {
  const sets = new Map<string, Example[]>();
  for (const [name, most] of Object.entries(mix)) {
    const examples = await loadSet(name as SetName, split);
    if (examples.length === 0) throw new Error(`The recipe asks for the ${split} split of ${name}, which has none.`);
    sets.set(name, examples.length <= most ? examples : shuffled(examples, seededRandom(1)).slice(0, most));
  }
  return sets;
}

/** A set that is in two of the mixes is there twice. */
export async function loadTraining(mixes: Mix[]): Promise<Example[]> {
  const sets = await Promise.all(mixes.map((mix) => loadMix(mix, 'train')));
  return sets.flatMap((mix) => [...mix.values()].flat());
}

type Terms = ModelManifest['terms'];

/** An owner's pairs are theirs to judge, so they do not change whether a model allows commercial use. */
export function withTerms({ commercial, data }: Terms, more: DataTerms[]): Terms {
  return {
    commercial: commercial && more.every((set) => set.commercial === true || set.name === OWN_DATA),
    data: [...new Map([...data, ...more].map((set) => [set.name, set])).values()],
  };
}

export function termsOfMixes(mixes: Mix[], teaching?: Teaching): Terms {
  const sets = [...mixes.flatMap(Object.keys), ...(teaching ? THESAURUS_SETS : [])] as SetName[];
  const corpora = Object.keys(teaching?.corpora ?? {}) as CorpusName[];
  const texts = corpora.map((name) => ({ name, licence: CORPORA[name].licence, commercial: true }));
  return withTerms({ commercial: true, data: [] }, [...sets.map(termsOf), ...texts]);
}

export function termsOfVerifier({ rounds, thinning, validate, teaching }: VerifierRecipe): Terms {
  const own = termsOfMixes([...rounds.flatMap(({ train }) => train), ...(thinning?.train ?? []), validate], teaching);
  return withTerms(own, teaching.verifierIn ? termsOfVerifier(VERIFIER).data : []);
}

/** Of the pairs that train and calibrate a recipe's knowledge head. */
export function termsOfKnowledge({ knowledge, calibrate }: Recipe): DataTerms[] {
  if (!knowledge) return [];
  return [
    ...termsOfMixes([knowledge.held.sets, calibrate], knowledge.held.teaching).data,
    { ...ENGLISH_WIKIPEDIA, name: LEAD_TERMS },
  ];
}

/** Of every set that decided a weight of either stage, the choice of a checkpoint or the calibration. */
export function termsOfRecipe(recipe: Recipe): Terms {
  const { verifier, taught, distil, calibrate } = recipe;
  const fitted = ({ after, train, validate, distil }: Recipe): Mix[] => [
    ...(after ? fitted(after) : []),
    ...[train, validate, distil?.pairs ?? {}],
  ];
  return withTerms(termsOfMixes([...fitted(recipe), calibrate], taught?.teaching), [
    ...termsOfKnowledge(recipe),
    ...(verifier ? termsOfVerifier(verifier).data : []),
    ...(Object.keys(distil?.sentences ?? {}).length > 0 ? [ENGLISH_WIKIPEDIA] : []),
  ]);
}
