// Turns a Hugging Face checkpoint into our transformer's configuration and weights.
import { readFile } from 'node:fs/promises';
import type { TokenizerFile } from '../../edge/core/text/tokenizer.ts';
import { pretrainedFile } from '../hub.ts';
import { type Tensor, tf, toTensor, toWeight } from '../tf.ts';
import type { Weights } from './ops.ts';
import { readPytorch } from './pytorch.ts';
import { readSafetensors } from './safetensors.ts';
import { MAX_TOKENS, type TransformerConfig } from './transformer.ts';
import { loadTokenizerFile } from './vocabulary.ts';

export interface Pretrained {
  config: TransformerConfig;
  weights: Weights;
  tokenizer: TokenizerFile;
}

interface HubConfig {
  model_type?: string;
  num_hidden_layers: number;
  num_attention_heads: number;
  hidden_size: number;
  hidden_act: string;
  layer_norm_eps?: number;
  num_hidden_groups?: number;
  inner_group_num?: number;
  position_buckets?: number;
  max_position_embeddings: number;
  share_att_key?: boolean;
}

type Family = TransformerConfig['family'];
const FAMILIES: Record<string, Family> = { bert: 'bert', albert: 'albert', 'deberta-v2': 'deberta' };

const BERT_LAYER = {
  prefix: (index: number): string => `encoder.layer.${index}`,
  qkv: ['attention.self.query', 'attention.self.key', 'attention.self.value'],
  dense: { attended: 'attention.output.dense', expand: 'intermediate.dense', contract: 'output.dense' },
  norms: { attention_norm: 'attention.output.LayerNorm', output_norm: 'output.LayerNorm' },
};

/** What each family calls the parts of a layer. */
const LAYER_NAMES: Record<Family, typeof BERT_LAYER> = {
  bert: BERT_LAYER,
  deberta: { ...BERT_LAYER, qkv: BERT_LAYER.qkv.map((name) => `${name}_proj`) },
  albert: {
    prefix: () => 'encoder.albert_layer_groups.0.albert_layers.0',
    qkv: ['attention.query', 'attention.key', 'attention.value'],
    dense: { attended: 'attention.dense', expand: 'ffn', contract: 'ffn_output' },
    norms: { attention_norm: 'attention.LayerNorm', output_norm: 'full_layer_layer_norm' },
  },
};

/** `source` is a folder or a name on the hub. */
export async function loadPretrained(source: string): Promise<Pretrained> {
  const hub: HubConfig = JSON.parse(await readFile(await pretrainedFile(source, 'config.json'), 'utf8'));
  const config = configOf(hub, source);
  const tokenizer = await loadTokenizerFile(source);
  const path = await pretrainedFile(source, 'model.safetensors', 'pytorch_model.bin');
  const stored = path.endsWith('.bin') ? await readPytorch(path) : (await readSafetensors(path)).weights;

  const named = new Map([...stored].map(([name, weight]) => [plainName(name), weight]));
  const take = (name: string): Tensor => {
    const weight = named.get(name);
    if (!weight) throw new Error(`${source} has no weight ${name}, which a ${config.family} model needs.`);
    return toTensor(weight);
  };
  const weights: Weights = new Map();
  tf.tidy(() => {
    for (const [name, tensor] of renamed(config, hub, take)) weights.set(name, toWeight(tensor));
  });
  return { config, weights, tokenizer };
}

/** Without the task model's prefix, and with the layer-norm names that replaced gamma and beta. */
const plainName = (name: string): string =>
  name
    .replace(/^(bert|albert|deberta)\./, '')
    .replace(/\.gamma$/, '.weight')
    .replace(/\.beta$/, '.bias');

function configOf(hub: HubConfig, source: string): TransformerConfig {
  // Checkpoints from before the field existed, SciBERT among them, are BERTs.
  const family = FAMILIES[hub.model_type ?? 'bert'];
  const refuse = (reason: string): never => {
    throw new Error(`${source} cannot be used: ${reason}.`);
  };
  if (!family) refuse(`it is a ${hub.model_type} model, not a BERT, ALBERT or DeBERTa-v3`);
  if (!['gelu', 'gelu_new'].includes(hub.hidden_act)) refuse(`its activation is ${hub.hidden_act}, not GELU`);
  if ((hub.num_hidden_groups ?? 1) * (hub.inner_group_num ?? 1) > 1) refuse('it has more than one shared layer');
  if (hub.max_position_embeddings < MAX_TOKENS) refuse(`it reads fewer than ${MAX_TOKENS} tokens`);
  if (family === 'deberta' && !(hub.share_att_key && hub.position_buckets)) refuse('it is not a DeBERTa-v3');
  const rows = family === 'deberta' ? relativeRows(hub) : undefined;
  return {
    family,
    layers: hub.num_hidden_layers,
    heads: hub.num_attention_heads,
    width: hub.hidden_size,
    epsilon: hub.layer_norm_eps ?? 1e-12,
    approximateGelu: hub.hidden_act === 'gelu_new',
    buckets: rows?.map((row) => row - rows[0]),
  };
}

/** DeBERTa gives each short distance a row of its table, and longer ones share rows on a log scale. */
function relativeRows({ position_buckets: span = 0, max_position_embeddings: longest }: HubConfig): number[] {
  const exact = span / 2;
  return Array.from({ length: 2 * MAX_TOKENS - 1 }, (_, index) => {
    const distance = index - (MAX_TOKENS - 1);
    const size = Math.abs(distance);
    const shared = Math.ceil((Math.log(size / exact) / Math.log((longest - 1) / exact)) * (exact - 1)) + exact;
    return span + (size <= exact ? distance : Math.sign(distance) * shared);
  });
}

function* renamed(
  config: TransformerConfig,
  hub: HubConfig,
  take: (name: string) => Tensor,
): Generator<[string, Tensor]> {
  const kernel = (name: string): Tensor => take(`${name}.weight`).transpose();
  function* dense(ours: string, ...theirs: string[]): Generator<[string, Tensor]> {
    yield [`${ours}.kernel`, tf.concat(theirs.map(kernel), 1)];
    yield [`${ours}.bias`, tf.concat(theirs.map((name) => take(`${name}.bias`)))];
  }
  function* norm(ours: string, theirs: string): Generator<[string, Tensor]> {
    yield [`${ours}.gain`, take(`${theirs}.weight`)];
    yield [`${ours}.bias`, take(`${theirs}.bias`)];
  }

  const { family, layers, epsilon } = config;
  const names = LAYER_NAMES[family];
  yield ['words', take('embeddings.word_embeddings.weight')];
  yield* norm('embedding_norm', 'embeddings.LayerNorm');
  if (family === 'albert') yield* dense('embedding_projection', 'encoder.embedding_hidden_mapping_in');
  for (let index = 0; index < (family === 'albert' ? 1 : layers); index++) {
    const theirs = (part: string): string => `${names.prefix(index)}.${part}`;
    yield* dense(`layer.${index}.qkv`, ...names.qkv.map(theirs));
    for (const [ours, part] of Object.entries(names.dense)) yield* dense(`layer.${index}.${ours}`, theirs(part));
    for (const [ours, part] of Object.entries(names.norms)) yield* norm(`layer.${index}.${ours}`, theirs(part));
  }
  if (family !== 'deberta') {
    yield ['positions', take('embeddings.position_embeddings.weight').slice(0, MAX_TOKENS)];
    yield ['types', take('embeddings.token_type_embeddings.weight')];
    return;
  }

  yield* dense('head.pooler', 'pooler.dense');
  yield* dense('head.classifier', 'classifier');
  // The relative-position keys and queries never train, so they are worked out once, here.
  const rows = relativeRows(hub);
  const table = take('encoder.rel_embeddings.weight').slice(rows[0], rows[rows.length - 1] - rows[0] + 1);
  const { mean, variance } = tf.moments(table, -1, true);
  const standard = table.sub(mean).mul(variance.add(epsilon).rsqrt());
  const relative = standard.mul(take('encoder.LayerNorm.weight')).add(take('encoder.LayerNorm.bias'));
  for (let index = 0; index < layers; index++) {
    const [query, key] = names.qkv.map((part) => `${names.prefix(index)}.${part}`);
    yield [`layer.${index}.position_queries`, relative.matMul(kernel(query)).add(take(`${query}.bias`))];
    yield [`layer.${index}.position_keys`, relative.matMul(kernel(key)).add(take(`${key}.bias`))];
  }
}
