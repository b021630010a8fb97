// All that a recipe needs, made up and tiny: a checkpoint in Hugging Face's layout, data, a pack and a verifier.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { seededRandom, shuffled } from '../../edge/core/random.ts';
import { writeModel } from '../../training/export/folder.ts';
import { draftVerifier } from '../../training/export/verifier.ts';
import { buildPack } from '../../training/knowledge/build-pack.ts';
import { loadPretrained } from '../../training/models/pretrained.ts';
import { writeSafetensors } from '../../training/models/safetensors.ts';
import { withSevenLogits } from '../../training/models/verifier.ts';

const WIDTH = 16;
const WORDS =
  'apple river engine cloud stone ticket garden window pencil market tiger violin desert ladder candle mirror'.split(
    ' ',
  );
const SPECIAL = ['[PAD]', '[UNK]', '[CLS]', '[SEP]'];

const LAYERS = {
  bert: {
    prefix: 'bert.encoder.layer.0',
    dense: [
      'attention.self.query',
      'attention.self.key',
      'attention.self.value',
      'attention.output.dense',
      'intermediate.dense',
      'output.dense',
    ],
    norms: ['attention.output.LayerNorm', 'output.LayerNorm'],
  },
  albert: {
    prefix: 'albert.encoder.albert_layer_groups.0.albert_layers.0',
    dense: ['attention.query', 'attention.key', 'attention.value', 'attention.dense', 'ffn', 'ffn_output'],
    norms: ['attention.LayerNorm', 'full_layer_layer_norm'],
  },
};

LAYERS.deberta = {
  prefix: 'deberta.encoder.layer.0',
  dense: LAYERS.bert.dense.map((name) => (name.includes('.self.') ? `${name}_proj` : name)),
  norms: LAYERS.bert.norms,
};

const UNIGRAM = {
  normalizer: null,
  pre_tokenizer: { type: 'Metaspace', replacement: '▁', prepend_scheme: 'always' },
  model: {
    type: 'Unigram',
    unk_id: 1,
    vocab: [...SPECIAL.map((piece) => [piece, 0]), ...WORDS.map((word) => [`▁${word}`, -3])],
  },
};

/** `deberta` is an entailment model. */
export async function writeCheckpoint(folder, family, { unigram = family === 'deberta' } = {}) {
  const random = seededRandom(1);
  const weights = new Map();
  const add = (name, shape, value) =>
    weights.set(name, { shape, data: Float32Array.from({ length: shape.reduce((a, b) => a * b) }, value) });
  const noise = (size) => () => size * (2 * random() - 1);
  const dense = (name, inputs) =>
    add(`${name}.weight`, [WIDTH, inputs], noise(0.25)) && add(`${name}.bias`, [WIDTH], noise(0.01));
  const norm = (name, size) => add(`${name}.gamma`, [size], () => 1) && add(`${name}.beta`, [size], () => 0);

  const embedded = family === 'albert' ? WIDTH / 2 : WIDTH;
  const pieces = [...SPECIAL, ...WORDS];
  add(`${family}.embeddings.word_embeddings.weight`, [pieces.length, embedded], noise(1));
  add(`${family}.embeddings.position_embeddings.weight`, [512, embedded], noise(0.05));
  add(`${family}.embeddings.token_type_embeddings.weight`, [2, embedded], noise(0.05));
  norm(`${family}.embeddings.LayerNorm`, embedded);
  if (family === 'albert') dense('albert.encoder.embedding_hidden_mapping_in', embedded);
  const layer = LAYERS[family];
  for (const name of layer.dense) dense(`${layer.prefix}.${name}`, WIDTH);
  for (const name of layer.norms) norm(`${layer.prefix}.${name}`, WIDTH);
  if (family === 'deberta') {
    add('deberta.encoder.rel_embeddings.weight', [512, WIDTH], noise(1));
    norm('deberta.encoder.LayerNorm', WIDTH);
    dense('pooler.dense', WIDTH);
    add('classifier.weight', [3, WIDTH], noise(0.01));
    add('classifier.bias', [3], () => 0);
  }

  mkdirSync(folder, { recursive: true });
  await writeSafetensors(join(folder, 'model.safetensors'), { weights, metadata: {} });
  const json = (name, value) => writeFileSync(join(folder, name), JSON.stringify(value));
  json('config.json', {
    model_type: family,
    num_hidden_layers: family === 'albert' ? 2 : 1,
    num_attention_heads: 2,
    hidden_size: WIDTH,
    hidden_act: family === 'albert' ? 'gelu_new' : 'gelu',
    max_position_embeddings: 512,
    ...(family === 'deberta' && { model_type: 'deberta-v2', share_att_key: true, position_buckets: 256 }),
  });
  json('tokenizer.json', {
    added_tokens: SPECIAL.map((content, id) => ({ id, content })),
    normalizer: { type: 'Lowercase' },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: null,
    decoder: null,
    model: {
      type: 'WordPiece',
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      vocab: Object.fromEntries(pieces.map((piece, id) => [piece, id])),
    },
    ...(unigram && UNIGRAM),
  });
  return folder;
}

/** Paraphrases share three of their four words, and other pairs one. */
export function madeUpPairs(count, seed) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, (_, index) => {
    const words = shuffled(WORDS, random);
    const label = index % 2;
    const start = label ? 1 : 3;
    return { text_a: words.slice(0, 4).join(' '), text_b: words.slice(start, start + 4).join(' '), label };
  });
}

/** Returns a `KNOWING_DATA` folder with files in PARADE's layout, and an artifacts folder with a verifier that has no opinion of any pair. */
export async function writeWorld(folder) {
  const [data, artifacts] = [join(folder, 'data'), join(folder, 'artifacts')];
  const write = (path, content) => {
    mkdirSync(join(data, path, '..'), { recursive: true });
    writeFileSync(join(data, path), content);
  };
  const parade = (count, seed) => {
    const rows = madeUpPairs(count, seed).map(({ text_a, text_b, label }, index) => [
      3 * label,
      label,
      `${seed}-${index}`,
      text_a,
      text_b,
    ]);
    return [['Four-class labels', 'Binary labels', 'Entity', 'Definition1', 'Definition2'], ...rows]
      .map((row) => row.join('\t'))
      .join('\n');
  };
  write('pairs-en/parade/PARADE_train.txt.gz', gzipSync(parade(48, 1)));
  write('pairs-en/parade/PARADE_validation.txt', parade(24, 2));
  write('pairs-en/parade/PARADE_test.txt', parade(24, 3));

  const lines = (rows) => gzipSync(rows.map((row) => JSON.stringify(row)).join('\n'));
  const grouped = madeUpPairs(40, 4).flatMap(({ text_a, text_b, label }, group) =>
    label ? [text_a, text_b].map((text) => ({ text, group: `g${group}` })) : [],
  );
  write('open/sgd/data.jsonl.gz', lines(grouped));
  write('open/wordnet-antonyms/data.jsonl.gz', lines([{ text_a: 'river', text_b: 'desert', label: 0 }]));
  write('open/wordnet-synonyms/data.jsonl.gz', lines([{ text_a: 'window', text_b: 'mirror', label: 1 }]));

  const articles = WORDS.map((title, index) => ({
    title,
    text: `The ${title}, also called ${title}let, is a made-up thing that is often found near the ${WORDS.at(index - 1)}, and nowhere else at all.`,
  }));
  write('knowledge/notes/part-000.jsonl', articles.map((article) => JSON.stringify(article)).join('\n'));
  const encoder = {
    name: 'toy',
    dimensions: 4,
    embed: (text) => Float32Array.from([0, 1, 2, 3], (at) => text.charCodeAt(at) - 105),
  };
  await buildPack(articles, join(artifacts, 'knowledge', 'wikipedia'), { encoder, sources: ['notes'] });
  const entailment = await writeCheckpoint(join(folder, 'entailment'), 'deberta');
  const terms = { commercial: true, data: [] };
  const untrained = withSevenLogits(await loadPretrained(entailment));
  const { manifest, files } = draftVerifier({
    ...untrained,
    id: 'verifier',
    backbone: 'tiny',
    teachers: [],
    stages: [],
    terms,
  });
  await writeModel(artifacts, manifest, files, '# verifier');
  return { data, artifacts, entailment, verifier: manifest };
}
