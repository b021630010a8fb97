import connect from 'chrome-remote-interface';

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
  close(): Promise<void>;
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
  const inspector = await connect({ target: new URL(`/core:user:${worker}`, inspectorUrl).href, local: true });
  const { Debugger, Runtime } = inspector;
  // workerd has no default context, and names its one context when this is enabled.
  const [{ context }] = await Promise.all([Runtime.executionContextCreated(), Runtime.enable()]);

  async function evaluate(expression: string) {
    const { result, exceptionDetails } = await Runtime.evaluate({ expression, contextId: context.id });
    if (exceptionDetails) throw new Error(`An expression failed in ${worker}: ${result.description}`);
    return result;
  }

  async function sample(): Promise<MemorySample> {
    const [heap, { value: wasm }] = await Promise.all([Runtime.getHeapUsage(), evaluate(WASM_BYTES)]);
    // The library's types are older than two of these.
    const { usedSize, embedderHeapUsedSize, backingStorageSize } = heap as unknown as Record<string, number>;
    const heapMiB = (usedSize + embedderHeapUsedSize + backingStorageSize) / MIB;
    return { heapMiB, wasmMiB: wasm / MIB, totalMiB: heapMiB + wasm / MIB };
  }

  await evaluate(`${WATCH_WASM} undefined`);
  return {
    sample,
    async settled() {
      // HeapProfiler.collectGarbage waits for a task that an idle Worker never runs, but a query collects at once.
      await Runtime.queryObjects({ prototypeObjectId: (await evaluate('({})')).objectId as string });
      return sample();
    },
    async onGrowth(listener) {
      inspector.on('Debugger.paused', async () => {
        listener(await sample());
        await Debugger.resume({});
      });
      await Debugger.enable({});
    },
    offGrowth: () => Debugger.disable(),
    close: () => inspector.close(),
  };
}
