// The formats of an artifacts folder:
//
//   manifest.json                  the catalogue: which models may be asked for
//   models/<id>/manifest.json      a model or a verifier, with the hash of each of its files
//   knowledge/<pack>/manifest.json see ../knowledge

import * as z from 'zod';
import { KnowingError } from '../errors.ts';
import type { Graph, GraphFiles, Host, ReadFile } from '../host.ts';
import { createTokenizer, type Tokenizer } from '../text/tokenizer.ts';
import type { ModelInfo } from '../types.ts';
import { damaged, fileSchema, readListed, readManifest } from './files.ts';
import { NETWORK_FORMAT, type Network } from './network.ts';

export const CATALOGUE_FORMAT = 1;
/** Formats 1 and 2 have a frozen entailment model for a verifier; see ../models/v1. In 3 it is trained. */
export const MODEL_FORMAT = 3;

const name = z.string().regex(/^\w[\w.-]*$/);

const catalogueSchema = z.object({
  format: z.int(),
  /** The first is the default. */
  models: z.array(name).min(1),
  /** What a deployment has added; see ../tasks/bundle.ts. */
  glossary: z.boolean().default(false),
  collections: z.array(z.string().regex(/^[\w-]+$/)).default([]),
});

const graphSchema = z.object({
  int8: name,
  float: name,
  /** The same graph as the kernel reads it; see ./network.ts. */
  network: name.optional(),
  weights: z.array(name),
  signed: z.boolean().optional(),
});

/** `shared` is where the file lies below `models/` when another model has the same one, as `<id>/<name>`. */
const modelFileSchema = fileSchema.extend({
  shared: z
    .string()
    .regex(/^\w[\w.-]*\/\w[\w.-]*$/)
    .optional(),
});

const commonSchema = z.object({
  format: z.int().min(1),
  id: name,
  version: z.string(),
  max_tokens: z.int().min(8).max(8192),
  graphs: z.record(z.string(), graphSchema),
  files: z.record(z.string(), modelFileSchema),
  metrics: z.record(z.string(), z.record(z.string(), z.number())),
  terms: z.object({
    commercial: z.boolean(),
    data: z.array(z.object({ name: z.string(), licence: z.string(), commercial: z.boolean().nullable() })),
  }),
  /** How it was made. Only training reads this. */
  training: z.unknown(),
});

const servedSchema = commonSchema.extend({
  language: z.string(),
  /** All that it reads, as ISO 639-1 codes. Without this, `language` alone. */
  languages: z.array(z.string()).min(1).optional(),
  threshold: z.number(),
  token_cost: z.number().positive().default(1),
});

const modelSchema = servedSchema.extend({
  kind: z.literal('knowing'),
  encoder: z.enum(['aligned', 'joint']),
  knowledge: z.object({
    pack: name,
    outlines: z.int().min(0).max(256),
    dimensions: z.int().min(0).max(8192),
    /** Whether its head sees which text each outline came from; see ../knowledge/sides.ts. */
    sided: z.boolean().optional(),
  }),
  /** The verifier that calibration.json was fitted with. */
  verifier: z.object({ id: name, version: z.string() }),
});

const bimpmSchema = servedSchema.extend({ kind: z.literal('bimpm'), encoder: z.literal('bimpm') });

const eitherSchema = z.discriminatedUnion('kind', [modelSchema, bimpmSchema]);

const verifierSchema = commonSchema.extend({ kind: z.literal('verifier') });

export type Catalogue = z.infer<typeof catalogueSchema>;
export type GraphEntry = z.infer<typeof graphSchema>;
export type ModelManifest = z.infer<typeof modelSchema>;
export type BimpmManifest = z.infer<typeof bimpmSchema>;
/** Of any model that may be asked for. */
export type ServedManifest = ModelManifest | BimpmManifest;
export type VerifierManifest = z.infer<typeof verifierSchema>;
type Manifest = z.infer<typeof commonSchema>;

/** A folder below `models/`, and the version that is expected there. */
export type ModelName = Pick<Manifest, 'id' | 'version'>;

export function infoOf(manifest: ServedManifest): ModelInfo {
  const { id, version, language, languages = [language], threshold, max_tokens, token_cost, encoder } = manifest;
  const { format, metrics, terms } = manifest;
  const commercial_use = terms.commercial;
  return {
    id,
    version,
    format,
    language,
    languages,
    commercial_use,
    threshold,
    max_tokens,
    token_cost,
    encoder,
    metrics,
    terms,
  };
}

export const modelFolder = (id: string): string => `models/${id}`;

export const modelFilePath = ({ id, files }: Pick<Manifest, 'id' | 'files'>, file: string): string =>
  modelFolder(files[file]?.shared ?? `${id}/${file}`);

export const readCatalogue = (read: ReadFile): Promise<Catalogue> =>
  readManifest(read, 'manifest.json', catalogueSchema, CATALOGUE_FORMAT);

export const readModelManifest = (read: ReadFile, id: string): Promise<ServedManifest> =>
  readManifest(read, `${modelFolder(id)}/manifest.json`, eitherSchema, MODEL_FORMAT);

export async function readKnowingManifest(read: ReadFile, id: string): Promise<ModelManifest> {
  const manifest = await readModelManifest(read, id);
  if (manifest.kind === 'knowing') return manifest;
  throw new KnowingError('unknown_model', `${manifest.id} is a BiMPM, and this needs a Knowing model.`);
}

export const readVerifierManifest = (read: ReadFile, id: string): Promise<VerifierManifest> =>
  readManifest(read, `${modelFolder(id)}/manifest.json`, verifierSchema, MODEL_FORMAT);

export const readModelFile = (read: ReadFile, manifest: Manifest, file: string): Promise<Uint8Array> =>
  readListed(read, modelFolder(manifest.id), manifest.files, file, modelFilePath(manifest, file));

export async function readModelJson<T>(read: ReadFile, manifest: Manifest, file: string): Promise<T> {
  return JSON.parse(new TextDecoder().decode(await readModelFile(read, manifest, file)));
}

export async function loadTokenizer(read: ReadFile, manifest: Manifest): Promise<Tokenizer> {
  return createTokenizer(await readModelJson(read, manifest, 'tokenizer.json'));
}

const latestLoads = new WeakMap<Host, Promise<unknown>>();

/** Two models that loaded at once would each hold their files twice, which an isolate has no room for. */
export function loadGraphs(host: Host, manifest: Manifest, names: string[]): Promise<Graph[]> {
  const load = (): Promise<Graph[]> => loadInTurn(host, manifest, names);
  const loading = (latestLoads.get(host) ?? Promise.resolve()).then(load, load);
  latestLoads.set(host, loading);
  return loading;
}

/** A load that fails is tried again, so it leaves no graph behind. */
async function loadInTurn(host: Host, manifest: Manifest, names: string[]): Promise<Graph[]> {
  const graphs: Graph[] = [];
  try {
    for (const name of names) graphs.push(await loadGraph(host, manifest, name));
    return graphs;
  } catch (error) {
    for (const graph of graphs) await graph.release();
    throw error;
  }
}

async function loadGraph(host: Host, manifest: Manifest, graphName: string): Promise<Graph> {
  const entry = manifest.graphs[graphName];
  if (!entry) throw damaged(`${modelFolder(manifest.id)}/manifest.json`, `it lists no graph ${graphName}`);
  const read = (file: string): Promise<Uint8Array> => readModelFile(host.read, manifest, file);
  let file = entry[host.precision ?? 'int8'];
  async function readFiles(): Promise<GraphFiles> {
    const graph = await read(file);
    // One at a time: hashing copies its input, and an isolate has little room.
    const weights = [];
    for (const path of entry.weights) weights.push({ path, data: await read(path) });
    return { graph, weights, unsigned: file !== entry.float && !entry.signed, again: readFiles };
  }
  try {
    if (entry.network && host.openNetwork && host.precision !== 'float') {
      const network = await readModelJson<Network>(host.read, manifest, entry.network);
      // The ONNX graph says the same, so a later format is no reason to refuse.
      if (network.format <= NETWORK_FORMAT) {
        file = entry.network;
        return await host.openNetwork(network, read);
      }
    }
    return await host.open(await readFiles());
  } catch (cause) {
    if (cause instanceof KnowingError) throw cause;
    const message = `The runtime could not load ${modelFolder(manifest.id)}/${file}: ${cause}`;
    throw new KnowingError('artifact_unavailable', message, { cause });
  }
}
