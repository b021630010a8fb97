// Builds ONNX graphs whose weights lie in external files, and reads those weights back.
import proto from 'onnx-proto';
import { bytesOf } from '../models/safetensors.ts';
import type { Stored } from './quantize.ts';

const { onnx } = proto;
type TensorProto = proto.onnx.ITensorProto;

export const { FLOAT, UINT8, INT8, INT32, INT64 } = onnx.TensorProto.DataType;

/** A host reads and hashes one file at a time, so small files keep its peak of memory low. */
const FILE_BYTES = 8 * 2 ** 20;
const ALIGNMENT = 64;

/** An attribute is a string, an integer or a list of integers, unless it is wrapped as a float. */
export type Attributes = Record<string, string | number | number[] | { float: number }>;

/** A name's element type and dimensions. A string is a dimension that varies. */
export type Signature = Record<string, [type: number, dims: (number | string)[]]>;

function typeOf(data: Stored['data']): number {
  if (data instanceof Float32Array) return FLOAT;
  if (data instanceof Uint8Array) return UINT8;
  if (data instanceof Int8Array) return INT8;
  return data instanceof Int32Array ? INT32 : INT64;
}

export interface ExternalWeights {
  files: Map<string, Uint8Array>;
  /** Where each weight lies. */
  tensors: Map<string, TensorProto>;
}

/** Lays weights out in files named `<prefix>.<number>.bin`. */
export function layOut(prefix: string, stored: Map<string, Stored>): ExternalWeights {
  const chunks: Uint8Array[][] = [];
  const tensors = new Map<string, TensorProto>();
  let offset = 0;
  for (const [name, { data, shape }] of stored) {
    if (chunks.length === 0 || offset + data.byteLength > FILE_BYTES) {
      chunks.push([]);
      offset = 0;
    }
    const place = { location: `${prefix}.${chunks.length - 1}.bin`, offset, length: data.byteLength };
    tensors.set(name, {
      name,
      dims: shape,
      dataType: typeOf(data),
      dataLocation: onnx.TensorProto.DataLocation.EXTERNAL,
      externalData: Object.entries(place).map(([key, value]) => ({ key, value: String(value) })),
    });
    const padding = new Uint8Array(-data.byteLength & (ALIGNMENT - 1));
    chunks[chunks.length - 1].push(bytesOf(data), padding);
    offset += data.byteLength + padding.length;
  }
  return { tensors, files: new Map(chunks.map((parts, index) => [`${prefix}.${index}.bin`, Buffer.concat(parts)])) };
}

export function placeOf({ externalData }: TensorProto): { file: string; offset: number; length: number } {
  const { location, offset, length } = Object.fromEntries((externalData ?? []).map(({ key, value }) => [key, value]));
  return { file: location, offset: Number(offset), length: Number(length) };
}

/** Where a graph's external weights lie. */
export function externalTensors(graph: Uint8Array): ExternalWeights['tensors'] {
  const initializers = onnx.ModelProto.decode(graph).graph?.initializer ?? [];
  return new Map(
    initializers.flatMap((tensor) => (tensor.externalData?.length ? [[tensor.name as string, tensor]] : [])),
  );
}

/** The weights that a graph keeps in `files`. */
export function readExternal(graph: Uint8Array, files: Map<string, Uint8Array>): Map<string, Stored> {
  const stored = new Map<string, Stored>();
  for (const [name, tensor] of externalTensors(graph)) {
    const { dims, dataType } = tensor;
    const { file, offset, length } = placeOf(tensor);
    const bytes = new Uint8Array((files.get(file) as Uint8Array).subarray(offset, offset + length));
    stored.set(name, {
      shape: (dims ?? []).map(Number),
      data: dataType === UINT8 ? bytes : new (dataType === INT8 ? Int8Array : Float32Array)(bytes.buffer),
    });
  }
  return stored;
}

/** A graph under construction. Tensors are known by their names. */
export interface GraphWriter {
  /** `operator` may carry a domain, as in `com.microsoft.Gelu`. */
  node(operator: string, inputs: string[], attributes?: Attributes): string;
  nodeWithOutputs(operator: string, inputs: string[], outputs: number, attributes?: Attributes): string[];
  constant(data: Stored['data'], shape?: number[]): string;
  weight(name: string): string;
  /** `results` says which tensor each output is. */
  finish(inputs: Signature, outputs: Signature, results: Record<string, string>): Uint8Array;
}

export function graphWriter(external: ExternalWeights): GraphWriter {
  const nodes: proto.onnx.INodeProto[] = [];
  const initializers = new Map<string, TensorProto>();
  const known = new Map<string, string[]>();

  /** Asking twice for the same thing gives the same tensors, which is how ALBERT's layers share their weights. */
  function once(key: unknown, count: number, add: (names: string[]) => void): string[] {
    const text = JSON.stringify(key);
    if (!known.has(text)) {
      const names = Array.from({ length: count }, (_, index) => `t${known.size}${count > 1 ? `_${index}` : ''}`);
      known.set(text, names);
      add(names);
    }
    return known.get(text) as string[];
  }

  const nodeWithOutputs: GraphWriter['nodeWithOutputs'] = (operator, input, outputs, attributes = {}) =>
    once([operator, input, attributes], outputs, (output) => {
      const dot = operator.lastIndexOf('.');
      const attribute = Object.entries(attributes).map(attributeProto);
      nodes.push({
        opType: operator.slice(dot + 1),
        domain: operator.slice(0, Math.max(0, dot)),
        input,
        output,
        attribute,
      });
    });

  return {
    nodeWithOutputs,
    node: (operator, inputs, attributes) => nodeWithOutputs(operator, inputs, 1, attributes)[0],
    constant: (data, dims = [data.length]) =>
      once([typeOf(data), dims, data.join()], 1, ([name]) => {
        initializers.set(name, { name, dims, dataType: typeOf(data), rawData: bytesOf(data) });
      })[0],
    weight(name) {
      const tensor = external.tensors.get(name);
      if (!tensor) throw new Error(`The model has no weight ${name}.`);
      initializers.set(name, tensor);
      return name;
    },
    finish(inputs, outputs, results) {
      const named = Object.keys(outputs).map((name) => ({
        opType: 'Identity',
        input: [results[name]],
        output: [name],
      }));
      const graph = {
        name: 'knowing',
        node: [...nodes, ...named],
        initializer: [...initializers.values()],
        input: valueInfo(inputs),
        output: valueInfo(outputs),
      };
      const opsetImport = [
        { domain: '', version: 17 },
        { domain: 'com.microsoft', version: 1 },
      ];
      return onnx.ModelProto.encode({ irVersion: 8, producerName: 'knowing', opsetImport, graph }).finish();
    },
  };
}

function attributeProto([name, value]: [string, Attributes[string]]): proto.onnx.IAttributeProto {
  const { INT, INTS, FLOAT, STRING } = onnx.AttributeProto.AttributeType;
  if (typeof value === 'string') return { name, type: STRING, s: Buffer.from(value) };
  if (typeof value === 'number') return { name, type: INT, i: value };
  return Array.isArray(value) ? { name, type: INTS, ints: value } : { name, type: FLOAT, f: value.float };
}

function valueInfo(signature: Signature): proto.onnx.IValueInfoProto[] {
  return Object.entries(signature).map(([name, [elemType, dims]]) => {
    const dim = dims.map((size) => (typeof size === 'number' ? { dimValue: size } : { dimParam: size }));
    return { name, type: { tensorType: { elemType, shape: { dim } } } };
  });
}
