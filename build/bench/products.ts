// How near the default encoder comes to the rate at which the native runtime does nothing but multiply.
import { loadGraphs, readCatalogue, readKnowingManifest, readModelFile } from '../../edge/core/artifacts/model.ts';
import { nodeHost } from '../../edge/node/host.ts';
import { FLOAT, graphWriter, layOut, readExternal } from '../../training/export/onnx-writer.ts';
import { type Contenders, median, timeInTurns } from './timing.ts';

/** Rows, inputs and outputs of the bare product. */
const [ROWS, DEPTH, COLUMNS] = [256, 1536, 1536];
const LENGTHS = [24, 128];
const ROUNDS = 30;

function bareProduct(): Uint8Array {
  const g = graphWriter(layOut('none', new Map()));
  const [one, zero] = [g.constant(Float32Array.of(1), []), g.constant(Uint8Array.of(0), [])];
  const kernel = g.constant(new Int8Array(DEPTH * COLUMNS).fill(1), [DEPTH, COLUMNS]);
  const y = g.node('com.microsoft.MatMulIntegerToFloat', [
    g.node('QuantizeLinear', ['x', one, zero]),
    kernel,
    one,
    one,
  ]);
  return g.finish({ x: [FLOAT, [ROWS, DEPTH]] }, { y: [FLOAT, [ROWS, COLUMNS]] }, { y });
}

export async function measureProducts({ artifacts }: { artifacts?: string }): Promise<object[]> {
  const host = await nodeHost({ runtime: 'native', artifacts, threads: 1 });
  const manifest = await readKnowingManifest(host.read, (await readCatalogue(host.read)).models[0]);
  const { int8, weights } = manifest.graphs.encoder;
  const files = new Map<string, Uint8Array>();
  for (const name of weights) files.set(name, await readModelFile(host.read, manifest, name));
  const kernels = [...readExternal(await readModelFile(host.read, manifest, int8), files)].filter(([name]) =>
    name.endsWith('.kernel'),
  );
  const aToken = kernels.reduce((sum, [, { data }]) => sum + data.length, 0);

  const [encoder] = await loadGraphs(host, manifest, ['encoder']);
  const bare = await host.open({ graph: bareProduct(), weights: [] });
  const x = { data: new Float32Array(ROWS * DEPTH), dims: [ROWS, DEPTH] };
  const contenders: Contenders = { bare: () => bare.run({ x }) };
  for (const length of LENGTHS) {
    const ids = { data: Int32Array.from({ length }, (_, at) => 2000 + at), dims: [1, length] };
    contenders[`${length} tokens`] = () => encoder.run({ ids });
  }
  const multiplications = [ROWS * DEPTH * COLUMNS, ...LENGTHS.map((length) => length * aToken)];
  const times = await timeInTurns(contenders, ROUNDS);
  const [peak, ...reached] = times.map((ms, at) => multiplications[at] / median(ms) / 1e6);
  const shares = LENGTHS.map((length, index) => [`share at ${length} tokens`, reached[index] / peak]);
  return [{ 'billion int8 multiplications a second': peak, ...Object.fromEntries(shares) }];
}
