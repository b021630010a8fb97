import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { identify } from '../api/access/callers.ts';
import { createCapacity } from '../api/access/capacity.ts';
import { createApp } from '../api/app.ts';
import type { Deployment, LogEntry, Routing } from '../api/deployment.ts';
import { costOf } from '../api/jobs/size.ts';
import { aroundOpening } from '../core/runtime/tracked.ts';
import type { Engine } from '../core/types.ts';
import { folderReader } from '../node/host.ts';
import { type AccessOptions, originAccess } from './access.ts';
import { type BatchOptions, batchedGraph } from './batcher.ts';
import type { Device, DeviceOptions } from './device.ts';
import { closableEngine } from './engine.ts';
import { createServing, followReleases, type Served, type Serving } from './follow.ts';
import { createMetrics, type Metrics } from './metrics.ts';
import { diskPlayground, type PlaygroundOptions } from './playground.ts';
import { POINTER_FILE } from './releases.ts';
import { openThreadedDevice } from './threaded-device.ts';

export interface OriginOptions extends AccessOptions, DeviceOptions, PlaygroundOptions {
  port: number;
  /** A folder that `npm run release` writes. Its live release is served, and `artifacts` until there is one. */
  releases?: string;
  /** How many verified tokens may be waiting or running. The default depends on the device. */
  queueTokens?: number;
  /** The most tokens in one run of a graph. The default depends on the device. */
  batchTokens?: number;
  log(entry: LogEntry): void;
  /** Told when a release is taken up, and when one fails to load. */
  notify?(message: string): void;
}

export interface Origin {
  url: string;
  device: Device;
  /** The one that new requests get. */
  readonly engine: Engine;
  /** Takes no more connections, and resolves when the requests in flight are answered. */
  drain(): Promise<void>;
}

const GPU_SIZES = { queueTokens: 1_000_000, batchTokens: 16_384 };
const CPU_SIZES = { queueTokens: 50_000, batchTokens: 1024 };
/** A request holds several times its body while it runs: its texts in each form, and their tokens. */
const BODY_BYTES_IN_FLIGHT = 64 * 1024 * 1024;
/** Longer than load balancers keep an idle connection, so that they never reuse one as we close it. */
const KEEP_ALIVE_MS = 75_000;

/** Everything runs here. A request counts as large in the queue when it has more tokens than one pair can. */
const ROUTING: Routing = { maxTokens: Infinity, budget: costOf(256), originModels: [], anonymousOrigin: false };

export async function requireFolder(path: string): Promise<void> {
  if (existsSync(join(path, POINTER_FILE))) {
    throw new Error(`${path} holds releases. Name one of its folders, or use "knowing serve --releases".`);
  }
  const found = await stat(path).catch(() => undefined);
  if (!found?.isDirectory())
    throw new Error(`${path} is not a folder. Give the one that holds manifest.json and models/.`);
}

function openFolder({ host }: Device, batching: BatchOptions, folder: PlaygroundOptions): Served {
  const loaded = closableEngine({
    ...aroundOpening(host, async (open) => batchedGraph(await open(), batching)),
    read: folder.artifacts === undefined ? host.read : folderReader(folder.artifacts),
  });
  return { ...loaded, playground: diskPlayground(folder) };
}

async function serveModels(
  { artifacts, releases, notify }: OriginOptions,
  open: (artifacts?: string) => Served,
  metrics: Metrics,
  signal: AbortSignal,
): Promise<Serving> {
  const serving = createServing(open(artifacts));
  if (releases === undefined) return serving;
  await followReleases(serving, {
    releases,
    open,
    signal,
    onRelease(release) {
      metrics.onRelease(release);
      notify?.(`Serving release ${release}.`);
    },
    onFailure(message) {
      metrics.onReleaseFailure();
      notify?.(`${message} What was served stays.`);
    },
  });
  return serving;
}

async function listen(server: Server, host: string, port: number): Promise<string> {
  await once(server.listen(port, host), 'listening').catch((cause) => {
    if (cause.code !== 'EADDRINUSE') throw cause;
    throw new Error(`Port ${port} of ${host} is in use. Stop what uses it, or choose another with --port.`, { cause });
  });
  const { address, family, port: bound } = server.address() as AddressInfo;
  return `http://${family === 'IPv6' ? `[${address}]` : address}:${bound}`;
}

/** Serves the API on Node. It keeps nothing between requests but the models. */
export async function startOrigin(options: OriginOptions): Promise<Origin> {
  const access = await originAccess(options);
  if (options.artifacts !== undefined) await requireFolder(options.artifacts);
  const device = await openThreadedDevice(options);
  const sizes = device.name === 'cuda' ? GPU_SIZES : CPU_SIZES;
  const work = createCapacity(costOf(options.queueTokens ?? sizes.queueTokens));
  const metrics = createMetrics(device.name, work);
  const { registry, onBatch, onRequest } = metrics;
  const batching = { maxTokens: options.batchTokens ?? sizes.batchTokens, lanes: device.host.lanes, onBatch };
  const open = (artifacts?: string): Served => openFolder(device, batching, { artifacts, onDevice: options.onDevice });
  const stopping = new AbortController();
  const serving = await serveModels(options, open, metrics, stopping.signal);
  const deployment: Omit<Deployment, 'engine'> = {
    place: 'origin',
    device: device.name,
    settings: () => ({ access, routing: ROUTING }),
    work,
    yieldTurn: device.host.yieldTurn,
    bodies: createCapacity(BODY_BYTES_IN_FLIGHT),
    log(entry) {
      onRequest(entry);
      options.log(entry);
    },
  };

  const app = createApp().get('/metrics', async (c) => {
    await identify(c, access);
    return c.body(await registry.metrics(), 200, { 'Content-Type': registry.contentType });
  });
  const listener = getRequestListener(
    async (request, { outgoing }) => {
      const response = await serving.use(async ({ engine, release, playground }) =>
        app.fetch(request, { ...deployment, engine, release, playground }),
      );
      // A connection that was kept alive would bring new requests to a server that is draining.
      if (!server.listening) outgoing.setHeader('Connection', 'close');
      return response;
    },
    { overrideGlobalObjects: false },
  );
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, listener);
  const url = await listen(server, options.host, options.port);
  return {
    url,
    device,
    get engine() {
      return serving.current().engine;
    },
    async drain() {
      stopping.abort();
      await once(server.close(), 'close');
      device.close();
    },
  };
}
