declare module '*.wasm' {
  const compiled: WebAssembly.Module;
  export default compiled;
}

declare module 'cloudflare:workers' {
  /** Its methods can be called through a service binding. */
  export class WorkerEntrypoint {}
  /** The Worker's bindings. */
  export const env: Record<string, unknown>;
  /** Keeps the current request's I/O alive until `promise` settles, even when its client has left. */
  export function waitUntil(promise: Promise<unknown>): void;
}
