import proto from 'onnx-proto';

const { ModelProto, AttributeProto } = proto.onnx;

/** `a · bᵀ` over the last two axes, whatever the rank. */
const TRANSPOSED_PRODUCT = '...ij,...kj->...ik';

function isTransposedProduct({ opType, attribute }: proto.onnx.INodeProto): boolean {
  return (
    opType === 'FusedMatMul' &&
    attribute?.length === 1 &&
    attribute[0].name === 'transB' &&
    Number(attribute[0].i) === 1
  );
}

/**
 * The same graph with every matrix product in a form that WebGPU runs. Attention is exported as FusedMatMul, which suits
 * CPUs and CUDA but has no WebGPU kernel, so each layer would wait for a round trip to the CPU.
 */
export function forWebGpu(graph: Uint8Array): Uint8Array {
  const model = ModelProto.decode(graph);
  const equation = {
    name: 'equation',
    type: AttributeProto.AttributeType.STRING,
    s: new TextEncoder().encode(TRANSPOSED_PRODUCT),
  };
  for (const node of model.graph?.node?.filter(isTransposedProduct) ?? []) {
    Object.assign(node, { opType: 'Einsum', domain: '', attribute: [equation] });
  }
  return ModelProto.encode(model).finish();
}
