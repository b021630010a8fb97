// The kernel and ONNX Runtime in workerd.
import kernel from '../../dist/kernels/kernel.wasm';
import type { Host } from '../core/host.ts';
import { openNetwork } from '../core/runtime/kernel/network.ts';

/** Both runtimes keep their own copy of a file, and the collector may come too late. */
const discard = ({ buffer }: Uint8Array): void => void (buffer as ArrayBuffer).transfer(0);

export const runtime: Pick<Host, 'open' | 'openNetwork'> = {
  openNetwork: (network, read) => openNetwork(kernel, network, { read, discard }),
  async open(files) {
    try {
      // A Worker whose models are all networks never starts it.
      return await (await import('./onnx.ts')).openWasmGraph(files);
    } finally {
      for (const { data } of files.weights) discard(data);
    }
  },
};
