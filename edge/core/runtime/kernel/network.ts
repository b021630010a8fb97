// A network on the kernel, with the inputs and outputs of its ONNX graph.
import type { Network } from '../../artifacts/network.ts';
import type { Graph, Tensors } from '../../host.ts';
import { openHead } from './head.ts';
import type { Files } from './memory.ts';
import { openTransformer } from './sequences.ts';

export async function openNetwork(module: WebAssembly.Module, network: Network, files: Files): Promise<Graph> {
  let run: ((inputs: Tensors) => Tensors) | undefined =
    'steps' in network ? await openHead(module, network, files) : await openTransformer(module, network, files);
  return {
    async run(inputs) {
      if (!run) throw new Error('The network has been released.');
      return run(inputs);
    },
    async release() {
      run = undefined;
    },
  };
}
