// Constants that build/playground/bundle.ts fills in.

/** The web worker, bundled. As text it needs nothing of a site's bundler, and may come from another origin. */
declare const WORKER_SOURCE: string;

/** ONNX Runtime's two builds: each one's gzipped file and size, and its hash once it is unpacked. */
declare const RUNTIME_FILES: Record<'webgpu' | 'wasm', { name: string; bytes: number; sha256: string }>;

/** The compiled kernel, in base 64. */
declare const KERNEL: string;
