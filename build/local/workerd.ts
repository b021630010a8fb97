// Runs the Workers in workerd, as their wrangler files describe them. `wrangler dev` would add a proxy, a file
// watcher and state on disk that two instances would fight over.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import { build } from 'esbuild';
import { convertV4MiniflareOptions, Miniflare, type V4WorkerOptions } from 'miniflare';
import { unstable_readConfig as readConfig } from 'wrangler';
import { PLAYGROUND_FOLDER } from '../../edge/origin/playground.ts';
import { requireFolder } from '../../edge/origin/server.ts';
import { BUCKET_BINDING } from '../../edge/worker/bucket.ts';
import { DATABASE_BINDING } from '../../edge/worker/settings.ts';
import { declaredDatabase, migrate } from '../cloudflare/database.ts';
import { definesFor } from '../cloudflare/defines.ts';
import { modelWorkerConfigs } from '../cloudflare/model-workers.ts';
import { packObjects } from '../cloudflare/r2.ts';
import { MAIN_CONFIG } from '../cloudflare/wrangler.ts';
import { ROOT } from '../process/root.ts';
import { type MemoryProbe, probeMemory } from './memory-probe.ts';
import { persistDatabase } from './state.ts';

export interface WorkersOptions {
  /** @default 0, a free port */
  port?: number;
  artifacts?: string;
  /** A folder of packs, which the public Worker reads from a local R2 bucket in place of the artifacts' own. */
  r2?: string;
  /** A folder in which the database outlives this process. By default it is a temporary one. */
  state?: string;
  /** Settings and secrets of the public Worker, over those of wrangler.toml. */
  vars?: Record<string, string>;
  /** Watches each Worker's memory, through V8's inspector on a free port. */
  inspect?: boolean;
  /** Given each line that a Worker logs. */
  onLog?: (line: string) => void;
}

export interface Workers {
  url: string;
  /** The names of the public Worker and of those that it binds. */
  names: string[];
  /** With `inspect`, one for each of them. */
  probes: MemoryProbe[];
  stop(): Promise<void>;
}

/** What wrangler uploads, made with its bundler and its conditions, but in memory. */
export async function modulesOf(entry: string, define?: Record<string, string>): Promise<object[]> {
  const wasm = new Set<string>();
  const { outputFiles } = await build({
    entryPoints: [entry],
    define,
    bundle: true,
    write: false,
    minify: true,
    format: 'esm',
    target: 'es2024',
    conditions: ['workerd', 'worker', 'browser'],
    external: ['cloudflare:*', 'node:*'],
    plugins: [
      {
        name: 'compiled WASM',
        setup: ({ onResolve }) =>
          onResolve({ filter: /\.wasm$/ }, ({ path, importer }) => {
            wasm.add(createRequire(importer).resolve(path));
            return { path: `./${basename(path)}`, external: true };
          }),
      },
    ],
  });
  const compiled = [...wasm].map(async (file) => ({
    type: 'CompiledWasm',
    path: join(ROOT, basename(file)),
    contents: await readFile(file),
  }));
  const script = { type: 'ESModule', path: join(ROOT, 'worker.js'), contents: outputFiles[0].text };
  return [script, ...(await Promise.all(compiled))];
}

export async function workerOf(configPath: string, artifacts?: string, vars = {}): Promise<V4WorkerOptions> {
  const config = readConfig({ config: configPath });
  const folder = artifacts === undefined ? resolve(ROOT, config.assets?.directory ?? '') : resolve(artifacts);
  await requireFolder(folder);
  const services = (config.services ?? []).map(({ binding, service, entrypoint }) => [
    binding,
    { name: service, entrypoint },
  ]);
  const database = declaredDatabase(configPath);
  return {
    name: config.name,
    modulesRoot: ROOT,
    modules: await modulesOf(config.main as string, definesFor(folder)),
    compatibilityDate: config.compatibility_date,
    compatibilityFlags: config.compatibility_flags,
    bindings: { ...config.vars, ...vars },
    d1Databases: database && { [DATABASE_BINDING]: database.localId },
    ratelimits: Object.fromEntries(config.ratelimits.map(({ name, ...limiter }) => [name, limiter])),
    serviceBindings: {
      ...Object.fromEntries(services),
      // Straight from the disk: the simulator of assets lists the files once, and would miss one that is restored.
      ASSETS: { disk: { path: folder } },
      // What a deploy would copy in among the assets.
      ...(configPath === MAIN_CONFIG &&
        existsSync(PLAYGROUND_FOLDER) && { BUILD: { disk: { path: dirname(PLAYGROUND_FOLDER) } } }),
    },
  } as V4WorkerOptions;
}

/** The public Worker and those that hold models for it, bundled and bound. */
export async function describeWorkers({ artifacts, vars, r2 }: WorkersOptions = {}): Promise<V4WorkerOptions[]> {
  const [main, ...modelWorkers] = await Promise.all([
    workerOf(MAIN_CONFIG, artifacts, vars),
    ...modelWorkerConfigs().map((config) => workerOf(config, artifacts)),
  ]);
  return [r2 === undefined ? main : { ...main, r2Buckets: [BUCKET_BINDING] }, ...modelWorkers];
}

/** The bucket is a temporary copy, which goes when Miniflare stops. */
async function fillBucket(miniflare: Miniflare, packs: string): Promise<void> {
  const bucket = await miniflare.getR2Bucket(BUCKET_BINDING);
  for (const { key, file } of await packObjects(packs)) await bucket.put(key, await readFile(file));
}

/** Checks work without the database, so a failure here does not stop the server. */
async function setUpDatabase(miniflare: Miniflare): Promise<void> {
  const declared = declaredDatabase();
  try {
    if (declared) await migrate(await miniflare.getD1Database(DATABASE_BINDING), declared.migrations);
  } catch (error) {
    console.error(`The local database could not be set up, so feedback will fail: ${(error as Error).message}`);
  }
}

/** Serves on 127.0.0.1. workerd stops with this process. */
export async function runWorkers(
  workers: V4WorkerOptions[],
  { port = 0, r2, state, inspect, onLog }: WorkersOptions,
): Promise<Workers> {
  const miniflare = new Miniflare(
    convertV4MiniflareOptions({
      host: '127.0.0.1',
      port,
      inspectorPort: inspect ? 0 : undefined,
      cf: false,
      resourcePersistencePath: state && persistDatabase(state),
      logRequests: false,
      handleStructuredLogs: ({ message }: { message: string }) => onLog?.(message),
      workers,
    }),
  );
  try {
    if (r2 !== undefined) await fillBucket(miniflare, r2);
    const { origin: url } = await miniflare.ready;
    if (workers[0].d1Databases) await setUpDatabase(miniflare);
    const names = workers.map(({ name }) => name as string);
    const watch = async (name: string): Promise<MemoryProbe> => probeMemory(await miniflare.getInspectorURL(), name);
    const probes = inspect ? await Promise.all(names.map(watch)) : [];
    async function stop(): Promise<void> {
      await Promise.all(probes.map((probe) => probe.close()));
      await miniflare.dispose();
    }
    return { url, names, probes, stop };
  } catch (cause) {
    await miniflare.dispose().catch(() => undefined);
    if (!/already in use/i.test(String(cause))) throw cause;
    throw new Error(`Port ${port} is in use. Stop what uses it, or set PORT to another.`, { cause });
  }
}

export async function startWorkers(options: WorkersOptions = {}): Promise<Workers> {
  return runWorkers(await describeWorkers(options), options);
}
