// Writes the model folders and their pack. The weights are seeded noise, so every input moves every output.
import { join } from 'node:path';
import { fixture } from '../checkout.ts';
import { PAIRS } from '../pairs.ts';
import { released, scratch } from './source.ts';

const { seededRandom } = await released('edge/core/random.ts');
const { compareWording } = await released('edge/core/text/wording.ts');
const { signalsOf } = await released('edge/core/scorers/combiner.ts');
const { draftModel } = await released('training/export/draft.ts');
const { describeFiles, jsonFile, listModel, writeModel } = await released('training/export/folder.ts');
const { verifierGraphs } = await released('training/export/graphs.ts');
const { buildPack } = await released('training/knowledge/build-pack.ts');
const { loadPretrained } = await released('training/models/pretrained.ts');
const { writeCheckpoint } = await released('test/training/tiny-world.ts');

const random = seededRandom(7);
const TERMS = { commercial: false, data: [{ name: 'made-up', licence: 'Not stated', commercial: null }] };
const SPECIAL = ['[PAD]', '[UNK]', '[CLS]', '[SEP]'];
const CHARACTERS = [..."abcdefghijklmnopqrstuvwxyz0123456789.,:?'"];
const WORDS = [
  ...new Set(
    PAIRS.join(' ')
      .toLowerCase()
      .match(/[a-z]{2,}/g),
  ),
].filter((word) => word !== 'pasword');

function tokenizer(normalizer, pre_tokenizer, model) {
  const added_tokens = SPECIAL.map((content, id) => ({ id, content }));
  return { added_tokens, normalizer, pre_tokenizer, post_processor: null, decoder: null, model };
}

const pieces = [...SPECIAL, ...CHARACTERS, ...CHARACTERS.map((one) => `##${one}`), ...WORDS];
const WORD_PIECE = tokenizer(
  { type: 'BertNormalizer', clean_text: true, handle_chinese_chars: true, strip_accents: null, lowercase: true },
  { type: 'BertPreTokenizer' },
  {
    type: 'WordPiece',
    unk_token: '[UNK]',
    continuing_subword_prefix: '##',
    vocab: Object.fromEntries(pieces.map((piece, id) => [piece, id])),
  },
);

/** Like the shipped verifier's, it tells capitals from small letters. */
const UNIGRAM = tokenizer(
  null,
  { type: 'Metaspace', replacement: '▁', prepend_scheme: 'always', split: true },
  {
    type: 'Unigram',
    unk_id: 1,
    vocab: [...SPECIAL, '▁', ...CHARACTERS, ...'ABCDEHILMPRSTWY', ...WORDS.map((word) => `▁${word}`)].map((piece) => [
      piece,
      -5,
    ]),
  },
);

const noise = (shape, size) => ({
  shape,
  data: Float32Array.from({ length: shape.reduce((a, b) => a * b) }, () => size * (2 * random() - 1)),
});

async function backbone(family, { model }) {
  const { config, weights } = await loadPretrained(await writeCheckpoint(join(scratch, family), family));
  const width = weights.get('words').shape[1];
  weights.set('words', noise([Object.keys(model.vocab).length, width], 1));
  weights.set('positions', noise(weights.get('positions').shape, 0.4));
  for (const name of ['layer.0.qkv.kernel', 'layer.0.attended.kernel'])
    weights.set(name, noise(weights.get(name).shape, 0.55));
  return { config, weights };
}

/** Every signal has a weight that is far from 0 in every unit. */
function calibration(effort) {
  const wording = compareWording('a', 'b', () => true);
  const names = Object.keys(signalsOf({ raw_score: 0.5 }, { wording, directions: [] }));
  const weight = () => Number(((random() < 0.5 ? -1 : 1) * (0.1 + 0.3 * random())).toFixed(2));
  const unit = () => {
    const known = names.filter((name) => effort || !['read_once', 'unread'].includes(name));
    return { weights: Object.fromEntries(known.map((name) => [name, weight()])), bias: weight() };
  };
  return {
    unverified: { slope: 1.1, bias: 0.3 },
    // With an effort, loosely worded pairs must get as far as the verifier. Without one, some must not.
    verifyFrom: effort ? -12 : -2,
    effort,
    base: { weights: { first_stage: 0.9, cosine: 0.2, veto_low: -0.2, veto_high: -0.2 }, bias: -0.1 },
    direct: unit(),
    hidden: [1, 2].map(() => ({ ...unit(), gain: 2 * weight() })),
  };
}

async function writeVerifier(out, format) {
  const { config, weights } = await backbone('bert', UNIGRAM);
  for (const [name, outputs] of Object.entries({ pooler: config.width, classifier: 3 })) {
    weights.set(`head.${name}.kernel`, noise([config.width, outputs], 0.7));
    weights.set(`head.${name}.bias`, noise([outputs], 0.1));
  }
  const { graphs, files } = verifierGraphs(config, weights);
  files.set('tokenizer.json', jsonFile(UNIGRAM));
  const about = { id: 'verifier', kind: 'verifier', max_tokens: 256, terms: TERMS, metrics: {}, training: {} };
  const manifest = { ...about, graphs, ...describeFiles(files), format };
  await writeModel(out, manifest, files, '# verifier\n');
  return { id: manifest.id, version: manifest.version };
}

/** The aligned head's layers have 4 units, where a trained one's would make the folder three times as large. */
function head(encoder, width) {
  const size = encoder === 'aligned' ? 9 + width : width;
  const aligned = { whole: [3 * width, 4], compare: [2 * width + 1, 4], aligned: [8, 4] };
  const layers = { ...(encoder === 'aligned' && aligned), text: [size, 1], knowledge: [size + 4, 1] };
  const weights = new Map(
    Object.entries({ M: [size, 4], W1: [5, 16], W2: [16, 1] }).map(([name, shape]) => [
      `head.${name}`,
      noise(shape, 0.6),
    ]),
  );
  for (const [name, shape] of Object.entries(layers)) {
    const kernel = noise(shape, encoder === 'aligned' ? 0.04 : 0.4);
    // The pair vector's first number follows the cosine, so that unlike texts score low.
    if (encoder === 'aligned' && shape[1] === 1) kernel.data[0] = 1;
    weights.set(`head.${name}.kernel`, kernel).set(`head.${name}.bias`, noise([shape[1]], 0.1));
  }
  return weights;
}

async function writeKnowing(out, format, verifier, family, effort) {
  const { config: transformer, weights } = await backbone(family, WORD_PIECE);
  const encoder = family === 'bert' ? 'aligned' : 'joint';
  const config = { backbone: transformer, encoder, mixing: 'gate', outlines: 5, dimensions: 4 };
  for (const [name, weight] of head(encoder, transformer.width)) weights.set(name, weight);
  const identity = { id: `knowing-${family}`, backbone: 'tiny', pack: 'wikipedia', verifier, terms: TERMS };
  const model = { config, weights, tokenizerFile: WORD_PIECE, stages: [] };
  const { manifest, files } = draftModel(model, identity, calibration(effort));
  const metrics = { 'made-up': { pairs: 40, accuracy: 0.5 } };
  await writeModel(out, { ...manifest, format, threshold: 0.6, metrics }, files, `# ${manifest.id}\n`);
  await listModel(out, manifest.id);
}

async function writePack(out, layout) {
  const titles = ['Parcel', 'Shop', 'Gate', 'Invoice', 'Password', 'River market', 'Driver', 'Alarm', 'Apple', 'Stone'];
  const articles = titles.map((title, index) => ({
    title,
    text: `The ${title} is a made-up thing that is often found near the ${titles.at(index - 1)}, and nowhere else at all.`,
  }));
  const encoder = { name: 'toy', dimensions: 4, embed: () => noise([4], 1).data };
  const extras = layout === 'r2' ? { withText: true, urlPrefix: 'https://example.com/' } : {};
  await buildPack(articles, join(out, 'knowledge/wikipedia'), { encoder, sources: ['notes'], layout, ...extras });
}

const [first, second] = [fixture('format-1'), fixture('format-2')];
await writePack(first, 'assets');
await writeKnowing(first, 1, await writeVerifier(first, 1), 'bert');
await writePack(second, 'r2');
const verifier = await writeVerifier(second, 2);
await writeKnowing(second, 2, verifier, 'bert', { twice: 4, once: 12 });
await writeKnowing(second, 2, verifier, 'albert');
