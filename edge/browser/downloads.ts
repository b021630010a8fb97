// A model is downloaded whole: reading its pack as queries need it would tell the server their terms. The first comes
// before any text is seen, and the one for other languages when a text first needs it.
import { CATALOGUE_FORMAT, readCatalogue } from '../core/artifacts/model.ts';
import {
  bytesOf,
  type ListedFile,
  type ModelParts,
  modelFiles,
  packFiles,
  readBrowserModels,
} from '../core/artifacts/parts.ts';
import { KnowingError } from '../core/errors.ts';
import type { Precision, ReadFile } from '../core/host.ts';
import { createOnce } from '../core/once.ts';
import type { LoadProgress, Runtime, Setup } from './messages.ts';
import { openStore, type Remote, type Store } from './store.ts';

/** As many as a browser opens to one HTTP/1 server. */
const CONNECTIONS = 6;

export interface Downloads {
  read: ReadFile;
  /** ONNX Runtime's WebAssembly. */
  binary: Uint8Array;
}

type Report = (progress: LoadProgress) => void;

async function inParallel<T>(items: readonly T[], work: (item: T) => Promise<unknown>): Promise<void> {
  const queue = items.values();
  const lanes = Array.from({ length: CONNECTIONS }, async () => {
    for (const item of queue) await work(item);
  });
  await Promise.all(lanes);
}

/** The models' manifests, and a catalogue that lists them alone: a folder's glossary and collections are not loaded. */
async function readManifests(
  store: Store,
  setup: Setup,
): Promise<{ offered: ModelParts[]; held: Map<string, Uint8Array> }> {
  const held = new Map<string, Uint8Array>();
  const read: ReadFile = async (path) => {
    if (!held.has(path)) held.set(path, await store.latest(setup.artifacts + path));
    return held.get(path) as Uint8Array;
  };
  const { models } = await readCatalogue(read);
  const { model } = setup.defaults;
  if (model !== undefined && !models.includes(model)) {
    const message = `model ${JSON.stringify(model)} is not offered to browsers. Use one of: ${models.join(', ')}.`;
    throw new KnowingError('unknown_model', message);
  }
  const offered = await readBrowserModels(read, model === undefined ? models : [model]);
  const catalogue = { format: CATALOGUE_FORMAT, models: offered.map(({ model }) => model.id) };
  held.set('manifest.json', new TextEncoder().encode(JSON.stringify(catalogue)));
  return { offered, held };
}

/** Counts the bytes of the files that are not cached. */
async function progressOf(store: Store, files: Remote[], report: Report): Promise<(bytes: number) => void> {
  const total = bytesOf(await store.missing(files));
  let loaded = 0;
  return (bytes) => {
    loaded = Math.min(total, loaded + bytes);
    report({ stage: 'downloading', loaded, total });
  };
}

export async function downloadAll(setup: Setup, precision: Precision, report: Report): Promise<Downloads> {
  const store = await openStore(setup.artifacts, setup.key);
  const { offered, held } = await readManifests(store, setup);
  const remote = (file: ListedFile): Remote => ({ ...file, url: new URL(file.path, setup.artifacts).href });
  const binaryOf = (runtime: Runtime): Remote => ({
    ...RUNTIME_FILES[runtime],
    url: setup.runtimes + RUNTIME_FILES[runtime].name,
  });
  const weightsOf = ({ model, verifier }: ModelParts): ListedFile[] => modelFiles([model, verifier]);
  const listed = offered.flatMap((parts) => [...weightsOf(parts), ...packFiles(parts)]);
  await store.keepOnly([binaryOf('webgpu'), binaryOf('wasm'), ...listed.map(remote)]);

  const once = createOnce();
  const download = (parts: ModelParts, others: Remote[] = []): Promise<Uint8Array[]> =>
    once(parts.model.id, async () => {
      const models = setup.defaults.verify === false ? [parts.model] : [parts.model, parts.verifier];
      const files = [...modelFiles(models, precision), ...packFiles(parts)];
      const onBytes = await progressOf(store, [...others, ...files.map(remote)], report);
      const [fetched] = await Promise.all([
        Promise.all(others.map((file) => store.get(file, onBytes))),
        inParallel(files, async (file) => held.set(file.path, await store.get(remote(file), onBytes))),
      ]);
      return fetched;
    });
  const [binary] = await download(offered[0], [binaryOf(setup.runtime)]);

  const owners = new Map(offered.flatMap((parts) => weightsOf(parts).map((file) => [file.path, { file, parts }])));
  /** The runtime copies a model's files, so they are let go. The pack stays, and is never asked of the network again. */
  const read: ReadFile = async (path, range) => {
    const { file, parts } = owners.get(path) ?? {};
    if (parts) await download(parts);
    const bytes = held.get(path) ?? (file && (await store.get(remote(file))));
    if (!bytes) throw new Error(`No manifest lists ${path}.`);
    if (file) held.delete(path);
    return range ? bytes.subarray(range.offset, range.offset + range.length) : bytes;
  };
  return { read, binary };
}
