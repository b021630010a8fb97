// In the paper's mode the backbone encodes outlines as it trains, so the model needs a pack of its own vectors.
import type { PackManifest } from '../../edge/core/knowledge/manifest.ts';
import { encodeOutlines, type KnowingModel, outlineTokens } from '../fit/knowing-task.ts';
import { tfOps } from '../fit/tf-ops.ts';
import type { Article } from '../knowledge/article.ts';
import { buildPack } from '../knowledge/build-pack.ts';
import { tf, toTensor } from '../tf.ts';

/** Builds `like` again in `out`, with vectors from the model's backbone. */
export async function buildOwnPack(
  name: string,
  model: KnowingModel,
  like: PackManifest,
  articles: Iterable<Article>,
  out: string,
): Promise<void> {
  const { config, tokenizer, weights } = model;
  const parameters = new Map([...weights].map(([key, weight]) => [key, toTensor(weight)]));
  const o = tfOps(parameters);
  const embed = (text: string): Float32Array =>
    tf.tidy(() => encodeOutlines(o, config, [outlineTokens(tokenizer, text)]).dataSync<'float32'>());
  try {
    const { sources, terms, urlPrefix, onlyTerms } = like;
    await buildPack(articles, out, {
      encoder: { name, dimensions: config.dimensions, embed },
      sources,
      terms,
      urlPrefix,
      onlyTerms,
    });
  } finally {
    tf.dispose([...parameters.values()]);
  }
}
