// In the paper's mode the backbone encodes outlines as it trains, so the model needs a pack of its own vectors.
import { join } from 'node:path';
import type { PackManifest } from '../../edge/core/knowledge/manifest.ts';
import { encodeOutlines, type KnowingModel, outlineTokens } from '../fit/knowing-task.ts';
import { tfOps } from '../fit/tf-ops.ts';
import type { Article } from '../knowledge/article.ts';
import { buildPack } from '../knowledge/build-pack.ts';
import { readArticles } from '../knowledge/sources/sources.ts';
import { tf, toTensor } from '../tf.ts';

/** A pack stores no leads, so they are read again from its sources, in `KNOWING_DATA/knowledge`. By title. */
export async function articlesOf({ sources }: PackManifest): Promise<Map<string, Article>> {
  const folder = process.env.KNOWING_DATA;
  if (!folder) throw new Error("KNOWING_DATA is not set, and this profile reads the outlines' text from it.");
  const articles = new Map<string, Article>();
  for await (const article of readArticles(sources.map((source) => join(folder, 'knowledge', source)))) {
    articles.set(article.title, article);
  }
  return articles;
}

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
    const { sources, terms, urlPrefix } = like;
    await buildPack(articles, out, {
      encoder: { name, dimensions: config.dimensions, embed },
      sources,
      terms,
      urlPrefix,
    });
  } finally {
    tf.dispose([...parameters.values()]);
  }
}
