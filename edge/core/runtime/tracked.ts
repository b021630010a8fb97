import type { Graph, Host } from '../host.ts';

/** The same host, with `around` called to open each graph, whichever runtime runs it. */
export function aroundOpening(host: Host, around: (open: () => Promise<Graph>) => Promise<Graph>): Host {
  const { open, openNetwork } = host;
  return {
    ...host,
    open: (files) => around(() => open(files)),
    openNetwork: openNetwork && ((network, read) => around(() => openNetwork(network, read))),
  };
}

export interface TrackedGraphs {
  host: Host;
  /** Frees the graphs that are still open, whose memory the collector does not see. */
  release(): Promise<void>;
}

/** Gives a host that remembers the graphs that it opens, so that they can be released together. */
export function trackGraphs(host: Host): TrackedGraphs {
  const graphs = new Set<Graph>();
  return {
    host: aroundOpening(host, async (open) => {
      const opened = await open();
      // A load that fails releases its own graphs, and a runtime refuses to release one twice.
      const graph: Graph = {
        run: (inputs) => opened.run(inputs),
        release: async () => void (graphs.delete(graph) && (await opened.release())),
      };
      graphs.add(graph);
      return graph;
    }),
    release: async () => void (await Promise.allSettled([...graphs].map((graph) => graph.release()))),
  };
}
