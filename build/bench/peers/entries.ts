// Who takes part, and what each needs installed.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { STOCK_ENCODER } from '../../../training/evaluate/stock-encoder.ts';
import { cacheFolder, pretrainedFile } from '../../../training/hub.ts';
import { ROOT } from '../../process/root.ts';
import type { Entry } from './contender.ts';

export const FLOAT_ENCODER = 'sentence-transformers/all-MiniLM-L6-v2';
const ENTAILMENT = 'cross-encoder/nli-deberta-v3-xsmall';
const PYTHON_PACKAGES = [
  'python=3.12',
  'pytorch=2.10=cpu*',
  'sentence-transformers=5.3',
  'transformers=4.57',
  'onnx',
  'onnxruntime',
];
const STOCK_FILES = ['config.json', 'tokenizer.json', 'tokenizer_config.json', 'onnx/model_quantized.onnx'];
const LOUD = { stdio: ['ignore', 2, 2] as ['ignore', number, number], cwd: ROOT };

const here = (file: string): string => join(import.meta.dirname, file);
export const hubFolder = (): string => join(cacheFolder(), 'hub');

/** `KNOWING_PYTHON`, or else one that micromamba sets up. */
function python(): string {
  if (process.env.KNOWING_PYTHON) return process.env.KNOWING_PYTHON;
  const prefix = join(cacheFolder(), 'python-peers');
  const program = join(prefix, 'bin', 'python');
  if (!existsSync(program))
    spawnSync('micromamba', ['create', '-qy', '-p', prefix, '-c', 'conda-forge', ...PYTHON_PACKAGES], LOUD);
  if (existsSync(program)) return program;
  throw new Error(
    `The peers need micromamba, or KNOWING_PYTHON naming a Python with ${PYTHON_PACKAGES.slice(1).join(', ')}.`,
  );
}

export const inPython = (name: string, task: string, settings: object): Entry => ({
  name,
  command: [python(), here('python.py'), task, JSON.stringify(settings)],
  environment: { OMP_NUM_THREADS: '1', TOKENIZERS_PARALLELISM: 'false' },
});

/** Installs transformers.js and its encoder, and builds our library. */
export async function prepareJavaScript(): Promise<void> {
  execFileSync(process.execPath, ['build/install.mjs', 'build/bench/peers'], LOUD);
  execFileSync('npm run -s build', { ...LOUD, shell: true });
  for (const file of STOCK_FILES) await pretrainedFile(STOCK_ENCODER, file);
}

/** Its name below {@link hubFolder}. */
function exportedEntailment(): string {
  const name = 'exported/entailment';
  const folder = join(hubFolder(), name);
  if (!existsSync(join(folder, 'onnx', 'model_quantized.onnx'))) {
    const [program, ...args] = inPython('export', 'export', { model: ENTAILMENT, folder }).command;
    execFileSync(program, args, LOUD);
  }
  return name;
}

export interface Peer extends Entry {
  runtime: 'wasm' | 'native';
  /** Whether it runs an entailment model. Those do not rank. */
  verifies: boolean;
}

const inNode = (runtime: Peer['runtime'], name: string, verifies: boolean, file: string, settings: object): Peer => ({
  name,
  runtime,
  verifies,
  command: [process.execPath, here(file), JSON.stringify({ runtime, ...settings })],
});

async function stockModels(): Promise<object> {
  await prepareJavaScript();
  return { models: hubFolder(), encoder: STOCK_ENCODER, entailment: exportedEntailment() };
}

/** transformers.js's cosine with entailment, and Knowing on one thread and on several. */
export async function nativeVerifiers(artifacts: string | undefined, threads: number): Promise<Peer[]> {
  const stock = { ...(await stockModels()), method: 'cosineAndEntailment', sorted: true };
  return [
    inNode('native', 'transformers.js, cosine and entailment', true, 'transformers.mjs', stock),
    inNode('native', 'Knowing', true, 'knowing.mjs', { artifacts }),
    inNode('native', `Knowing, ${threads} threads`, true, 'knowing.mjs', { artifacts, threads }),
  ];
}

/** The models in `beside` take part too, under their folder's name. */
export async function peerEntries(artifacts?: string, beside?: string): Promise<Peer[]> {
  const models = await stockModels();
  const on = (runtime: Peer['runtime']): Peer[] => {
    const stock = (name: string, method: string, sorted = true): Peer =>
      inNode(runtime, `transformers.js, ${name}`, method === 'cosineAndEntailment', 'transformers.mjs', {
        ...models,
        method,
        sorted,
      });
    const ours = (name: string, artifacts?: string): Peer[] => [
      inNode(runtime, `${name}, unverified`, false, 'knowing.mjs', { artifacts, verify: false }),
      inNode(runtime, name, true, 'knowing.mjs', { artifacts }),
    ];
    return [
      ...ours('Knowing', artifacts),
      ...(beside ? ours(`Knowing, ${basename(beside)}`, beside) : []),
      stock('cosine', 'cosine'),
      ...(runtime === 'native' ? [stock('cosine, unsorted', 'cosine', false)] : []),
      stock('pair encoder', 'pairEncoder'),
      stock('cosine and entailment', 'cosineAndEntailment'),
    ];
  };
  const sentenceTransformers = inPython('sentence-transformers', 'cosine', { model: FLOAT_ENCODER });
  return [...on('wasm'), ...on('native'), { ...sentenceTransformers, runtime: 'native', verifies: false }];
}
