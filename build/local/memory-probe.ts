import { openInspector } from './inspector.ts';

export interface MemorySample {
  /** The JavaScript heap with its array buffers, garbage included. */
  heapMiB: number;
  wasmMiB: number;
  totalMiB: number;
}

export interface MemoryProbe {
  sample(): Promise<MemorySample>;
  /** What is left after a full collection. */
  settled(): Promise<MemorySample>;
  /** Sets a listener for samples taken as WASM memory grows: inside synchronous calls, where `sample` cannot look. */
  onGrowth(listener: (sample: MemorySample) => void): Promise<void>;
  /** Ends that, since WASM runs several times slower under the debugger. */
  offGrowth(): Promise<void>;
  close(): void;
}

interface HeapUsage {
  usedSize: number;
  embedderHeapUsedSize: number;
  backingStorageSize: number;
}

const MIB = 2 ** 20;

/** V8's figures leave out WASM memory, so each one is noted as it is made: ONNX Runtime's in script, Jieba's by its module. */
const WATCH_WASM = `{
  const memories = (globalThis.wasmMemories = []);
  WebAssembly.Instance = class extends WebAssembly.Instance {
    constructor(module, imports) {
      super(module, imports);
      const { memory } = this.exports;
      if (memory && !memories.includes(memory)) memories.push(memory);
    }
  };
  WebAssembly.Memory = class extends WebAssembly.Memory {
    constructor(limits) { super(limits); memories.push(this); }
    grow(pages) { const before = super.grow(pages); debugger; return before; }
  };
}`;
const WASM_BYTES = 'wasmMemories.reduce((sum, memory) => sum + memory.buffer.byteLength, 0)';

/** Watches a Worker's memory through the inspector. Attach it before the Worker's first request. */
export async function probeMemory(inspectorUrl: URL, worker: string): Promise<MemoryProbe> {
  const inspector = await openInspector(inspectorUrl, worker);
  await inspector.evaluate(`${WATCH_WASM} undefined`);

  async function sample(): Promise<MemorySample> {
    const [heap, wasm] = await Promise.all([
      inspector.call<HeapUsage>('Runtime.getHeapUsage'),
      inspector.evaluate<number>(WASM_BYTES),
    ]);
    const heapMiB = (heap.usedSize + heap.embedderHeapUsedSize + heap.backingStorageSize) / MIB;
    return { heapMiB, wasmMiB: wasm / MIB, totalMiB: heapMiB + wasm / MIB };
  }

  return {
    sample,
    async settled() {
      await inspector.collectGarbage();
      return sample();
    },
    async onGrowth(listener) {
      inspector.on('Debugger.paused', async () => {
        listener(await sample());
        await inspector.call('Debugger.resume');
      });
      await inspector.call('Debugger.enable');
    },
    offGrowth: () => inspector.call('Debugger.disable'),
    close: inspector.close,
  };
}
