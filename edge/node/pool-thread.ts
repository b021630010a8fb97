// The entry of each thread of a pool.
import { type NodeHostOptions, unpooledHost } from './host.ts';
import { serveGraphs } from './threads.ts';

serveGraphs(async (options: NodeHostOptions) => ({ host: await unpooledHost(options) }));
