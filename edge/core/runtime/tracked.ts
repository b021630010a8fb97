import type { Graph, Host } from '../host.ts';

export interface TrackedGraphs {
  open: Host['open'];
  /** Frees the graphs that are still open, whose memory the collector does not see. */
  release(): Promise<void>;
}

/** Opens graphs through a host, and remembers them so that they can be released together. */
export function trackGraphs(host: Host): TrackedGraphs {
  const graphs = new Set<Graph>();
  return {
    async open(files) {
      const opened = await host.open(files);
      // A load that fails releases its own graphs, and a runtime refuses to release one twice.
      const graph: Graph = {
        run: (inputs) => opened.run(inputs),
        release: async () => void (graphs.delete(graph) && (await opened.release())),
      };
      graphs.add(graph);
      return graph;
    },
    release: async () => void (await Promise.allSettled([...graphs].map((graph) => graph.release()))),
  };
}
