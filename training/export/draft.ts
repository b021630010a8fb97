// A model as files in memory, which core can serve before anything is written.
import {
  CATALOGUE_FORMAT,
  MODEL_FORMAT,
  type ModelManifest,
  type ModelName,
  modelFolder,
  readKnowingManifest,
  readModelFile,
  readModelJson,
  type ServedManifest,
  type VerifierManifest,
} from '../../edge/core/artifacts/model.ts';
import type { ReadFile } from '../../edge/core/host.ts';
import type { Calibration } from '../../edge/core/models/knowing/decide.ts';
import { createTokenizer, type TokenizerFile } from '../../edge/core/text/tokenizer.ts';
import type { Trainable } from '../fit/knowing-task.ts';
import type { Stage } from '../fit/stage.ts';
import type { KnowingConfig } from '../models/knowing.ts';
import type { Weights } from '../models/ops.ts';
import { MAX_TOKENS, type TransformerConfig } from '../models/transformer.ts';
import { describeFiles, type Files, jsonFile } from './folder.ts';
import { knowingGraphs, type Store, tokenCost } from './graphs.ts';
import { readExternal } from './onnx-writer.ts';
import { dequantize } from './quantize.ts';

export interface Folder<Manifest> {
  manifest: Manifest;
  files: Files;
}

export interface Draft<Manifest = ModelManifest> extends Folder<Manifest> {
  /** A verifier that is new too. */
  verifier?: Folder<VerifierManifest>;
}

/** The manifest's `training` field. */
export interface Provenance {
  config: KnowingConfig;
  /** The pretrained checkpoint that the model started from. */
  backbone: string;
  /** What was done to it, in order. */
  stages: Stage[];
}

export interface VerifierProvenance extends Omit<Provenance, 'config'> {
  config: TransformerConfig;
  teachers: string[];
}

export interface Identity {
  id: string;
  backbone: string;
  /** Without these, it reads English. */
  languages?: string[];
  pack: string;
  verifier: ModelName;
  terms: ModelManifest['terms'];
}

export function draftModel(
  { config, weights, tokenizerFile, stages }: Trainable,
  identity: Identity,
  calibration: Calibration,
  store?: Store,
): Draft {
  const { id, pack, verifier, terms, backbone, languages } = identity;
  const { graphs, files } = knowingGraphs(config, weights, store);
  files.set('tokenizer.json', jsonFile(tokenizerFile));
  const manifest: ModelManifest = {
    format: MODEL_FORMAT,
    id,
    kind: 'knowing',
    encoder: config.encoder,
    language: languages?.[0] ?? 'en',
    languages,
    threshold: 0.5,
    max_tokens: MAX_TOKENS,
    token_cost: tokenCost(config.backbone),
    knowledge: { pack, outlines: config.outlines, dimensions: config.dimensions, sided: config.sided },
    verifier: { id: verifier.id, version: verifier.version },
    terms,
    metrics: {},
    training: { backbone, config, stages } satisfies Provenance,
    graphs,
    ...describeFiles(files),
  };
  return calibrated({ manifest, files }, calibration, manifest.threshold);
}

/** The same weights with another calibration, which makes another version. */
export function calibrated<Manifest>(draft: Draft<Manifest>, calibration: unknown, threshold: number): Draft<Manifest> {
  const files = new Map(draft.files).set('calibration.json', jsonFile(calibration));
  return { ...draft, files, manifest: { ...draft.manifest, threshold, ...describeFiles(files) } };
}

/** Reads these models' folders, and all else through `others`. */
export function readerOf(folders: Folder<{ id: string }>[], others: ReadFile): ReadFile {
  const own = new Map<string, Uint8Array>();
  for (const { manifest, files } of folders) {
    for (const [name, bytes] of new Map(files).set('manifest.json', jsonFile(manifest)))
      own.set(`${modelFolder(manifest.id)}/${name}`, bytes);
  }
  return async (path, range) => own.get(path) ?? others(path, range);
}

/** Reads the draft as the only model of an artifacts folder. */
export function draftReader(draft: Draft<ServedManifest>, others: ReadFile): ReadFile {
  const read = readerOf(draft.verifier ? [draft, draft.verifier] : [draft], others);
  const catalogue = jsonFile({ format: CATALOGUE_FORMAT, models: [draft.manifest.id] });
  return async (path, range) => (path === 'manifest.json' ? catalogue : read(path, range));
}

export async function importWeights(read: ReadFile, manifest: ModelManifest | VerifierManifest): Promise<Weights> {
  const weights: Weights = new Map();
  for (const { float, weights: names } of Object.values(manifest.graphs)) {
    const files: Files = new Map();
    for (const name of names) files.set(name, await readModelFile(read, manifest, name));
    const stored = readExternal(await readModelFile(read, manifest, float), files);
    for (const [name, weight] of dequantize(stored)) weights.set(name, weight);
  }
  return weights;
}

export interface Imported {
  model: Trainable;
  manifest: ModelManifest;
}

/** An exported model with its weights turned back into floats, to be trained further. */
export async function importModel(read: ReadFile, id: string): Promise<Imported> {
  const manifest = await readKnowingManifest(read, id);
  const weights = await importWeights(read, manifest);
  const tokenizerFile = await readModelJson<TokenizerFile>(read, manifest, 'tokenizer.json');
  const { config, stages } = manifest.training as Provenance;
  return {
    model: { config, stages, weights, tokenizerFile, tokenizer: createTokenizer(tokenizerFile) },
    manifest,
  };
}
