// The kernel and ONNX Runtime in workerd.
import kernel from '../../dist/kernels/kernel.wasm';
import type { Host } from '../core/host.ts';
import { openNetwork } from '../core/runtime/kernel/network.ts';
import { discard } from './discard.ts';

declare global {
  /** Set by the bundler when the kernel runs every model. ONNX Runtime, which is most of a bundle, is then left out. */
  var NETWORKS_ONLY: boolean | undefined;
}

export const runtime: Pick<Host, 'open' | 'openNetwork'> = {
  openNetwork: (network, read) => openNetwork(kernel, network, { read, discard }),
  open: globalThis.NETWORKS_ONLY
    ? () => Promise.reject(new Error('This Worker was built for other models. Start or deploy it again.'))
    : async (files) => (await import('./onnx.ts')).openWasmGraph(files),
};
