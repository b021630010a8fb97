// A Knowing model as files in memory, which core can serve before anything is written.
import {
  CATALOGUE_FORMAT,
  type ModelManifest,
  type ModelName,
  modelFolder,
  readKnowingManifest,
  readModelFile,
  readModelJson,
  type ServedManifest,
} from '../../edge/core/artifacts/model.ts';
import type { ReadFile } from '../../edge/core/host.ts';
import type { Calibration } from '../../edge/core/models/v1/combiner.ts';
import { createTokenizer, type TokenizerFile } from '../../edge/core/text/tokenizer.ts';
import type { KnowingConfig } from '../models/knowing.ts';
import type { Weights } from '../models/ops.ts';
import { MAX_TOKENS } from '../models/transformer.ts';
import type { Stage, Trainable } from '../train.ts';
import { describeFiles, type Files, jsonFile } from './folder.ts';
import { knowingGraphs, tokenCost } from './graphs.ts';
import { readExternal } from './onnx-writer.ts';
import { dequantize } from './quantize.ts';

export interface Draft {
  manifest: ModelManifest;
  files: Files;
}

/** The manifest's `training` field. */
export interface Provenance {
  config: KnowingConfig;
  /** The pretrained checkpoint that the model started from. */
  backbone: string;
  /** What was done to it, in order. */
  stages: Stage[];
}

export interface Identity {
  id: string;
  backbone: string;
  pack: string;
  verifier: ModelName;
  terms: ModelManifest['terms'];
}

export function draftModel(
  { config, weights, tokenizerFile, stages }: Trainable,
  identity: Identity,
  calibration: Calibration,
): Draft {
  const { id, pack, verifier, terms, backbone } = identity;
  const { graphs, files } = knowingGraphs(config, weights);
  files.set('tokenizer.json', jsonFile(tokenizerFile));
  const { format, ...described } = describeFiles(files);
  const manifest: ModelManifest = {
    format,
    id,
    kind: 'knowing',
    encoder: config.encoder,
    language: 'en',
    threshold: 0.5,
    max_tokens: MAX_TOKENS,
    token_cost: tokenCost(config.backbone),
    knowledge: { pack, outlines: config.outlines, dimensions: config.dimensions },
    verifier,
    terms,
    metrics: {},
    training: { backbone, config, stages } satisfies Provenance,
    graphs,
    ...described,
  };
  return calibrated({ manifest, files }, calibration, manifest.threshold);
}

/** The same weights with another calibration, which makes another version. */
export function calibrated(draft: Draft, calibration: Calibration, threshold: number): Draft {
  const files = new Map(draft.files).set('calibration.json', jsonFile(calibration));
  return { files, manifest: { ...draft.manifest, threshold, ...describeFiles(files) } };
}

/** Reads the draft as the only model of an artifacts folder, and its pack and verifier through `others`. */
export function draftReader(
  { manifest, files }: { manifest: ServedManifest; files: Files },
  others: ReadFile,
): ReadFile {
  const folder = modelFolder(manifest.id);
  const catalogue = { format: CATALOGUE_FORMAT, models: [manifest.id] };
  const own = new Map([...files].map(([name, bytes]) => [`${folder}/${name}`, bytes]))
    .set(`${folder}/manifest.json`, jsonFile(manifest))
    .set('manifest.json', jsonFile(catalogue));
  return async (path, range) => own.get(path) ?? others(path, range);
}

export interface Imported {
  model: Trainable;
  manifest: ModelManifest;
  calibration: Calibration;
}

/** An exported model with its weights turned back into floats, to be trained further. */
export async function importModel(read: ReadFile, id: string): Promise<Imported> {
  const manifest = await readKnowingManifest(read, id);
  const weights: Weights = new Map();
  for (const { float, weights: names } of Object.values(manifest.graphs)) {
    const files: Files = new Map();
    for (const name of names) files.set(name, await readModelFile(read, manifest, name));
    const stored = readExternal(await readModelFile(read, manifest, float), files);
    for (const [name, weight] of dequantize(stored)) weights.set(name, weight);
  }
  const tokenizerFile = await readModelJson<TokenizerFile>(read, manifest, 'tokenizer.json');
  const { config, stages } = manifest.training as Provenance;
  return {
    model: { config, stages, weights, tokenizerFile, tokenizer: createTokenizer(tokenizerFile) },
    manifest,
    calibration: await readModelJson(read, manifest, 'calibration.json'),
  };
}
