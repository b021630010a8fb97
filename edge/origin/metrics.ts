import { Counter, collectDefaultMetrics, exponentialBuckets, Gauge, Histogram, Registry } from 'prom-client';
import type { Capacity } from '../api/access/capacity.ts';
import type { LogEntry } from '../api/deployment.ts';

export interface Metrics {
  registry: Registry;
  onRequest(entry: LogEntry): void;
  onBatch(calls: number, tokens: number): void;
  onRelease(release: string): void;
  onReleaseFailure(): void;
}

/** No label takes a value that a caller chooses, so the number of series is bounded. */
export function createMetrics(device: string, queue: Capacity): Metrics {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const named = (name: string, help: string): { name: string; help: string; registers: Registry[] } => {
    return { name: `knowing_${name}`, help, registers: [registry] };
  };

  new Gauge({ ...named('device_info', 'What runs the graphs.'), labelNames: ['device'] }).set({ device }, 1);
  new Gauge({
    ...named('queue_cost', 'The cost of the requests that are waiting or running.'),
    collect() {
      this.set(queue.used());
    },
  });
  const requests = new Counter({
    ...named('requests_total', 'Requests that have ended. Status 499 means that the client left.'),
    labelNames: ['route', 'status'],
  });
  const seconds = new Histogram({
    ...named('request_duration_seconds', 'From the start of a request to its answer.'),
    labelNames: ['route'],
    buckets: exponentialBuckets(0.005, 2, 15),
  });
  const tokens = new Counter(named('tokens_total', 'Tokens in the requests that were answered.'));
  const batchCalls = new Histogram({
    ...named('batch_calls', 'How many calls shared one run of a graph.'),
    buckets: exponentialBuckets(1, 2, 9),
  });
  const batchTokens = new Histogram({
    ...named('batch_tokens', 'Tokens in one run of a graph.'),
    buckets: exponentialBuckets(16, 2, 11),
  });
  const served = new Gauge({ ...named('release_info', 'The release that is served.'), labelNames: ['release'] });
  const releaseFailures = new Counter(named('release_failures_total', 'Releases that did not load.'));

  return {
    registry,
    onRelease(release) {
      served.reset();
      served.set({ release }, 1);
    },
    onReleaseFailure: () => releaseFailures.inc(),
    onRequest({ route, status, ms, tokens: count = 0 }) {
      requests.inc({ route, status });
      seconds.observe({ route }, ms / 1000);
      if (status === 200) tokens.inc(count);
    },
    onBatch(calls, count) {
      batchCalls.observe(calls);
      batchTokens.observe(count);
    },
  };
}
