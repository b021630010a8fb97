// The evaluate stage: every figure that the gate needs, of the candidate and of the live release in one run.

import {
  modelFolder,
  readCatalogue,
  readModelManifest,
  readVerifierManifest,
} from '../../edge/core/artifacts/model.ts';
import { bytesOf, modelFiles } from '../../edge/core/artifacts/parts.ts';
import { seededRandom, shuffled } from '../../edge/core/random.ts';
import { GLOSSARY_PATH } from '../../edge/core/tasks/bundle.ts';
import type { DataTerms } from '../../edge/core/types.ts';
import { folderReader } from '../../edge/node/host.ts';
import { isPresent, loadSet, type SetName } from '../../training/data/sets.ts';
import type { Profile } from '../../training/recipes/recipe.ts';
import type { Config } from './config.ts';
import { isSet, validationSample } from './data.ts';
import { hashOf } from './files.ts';
import type { Intake } from './intake.ts';
import { compareQuality, type Exam, type Quality, type Sides } from './quality.ts';
import { timeChecks } from './speed.ts';
import type { Stages } from './stages.ts';
import type { Release } from './store.ts';
import { workerSettings } from './uploads.ts';
import { measureMemory } from './workers.ts';

/** The most pairs from each validation set, and how many pairs are timed. */
const SIZES: Record<Profile, { set: number; timed: number }> = {
  smoke: { set: 40, timed: 8 },
  cpu: { set: 400, timed: 32 },
  gpu: { set: 1000, timed: 32 },
};
const SAMPLE_SEED = 2;

export interface Comparison extends Quality {
  /** Validation sets that are not in `KNOWING_DATA`. */
  leftOut: string[];
  cpuMs: Sides<number>;
}

export interface ModelFigures {
  id: string;
  version: Sides<string>;
  bytes: Sides<number>;
  /** Its verifier's are among them. */
  terms: Sides<DataTerms[]>;
  /** Absent when nothing that decides its scores has changed. */
  comparison?: Comparison;
}

export interface Evaluation {
  models: ModelFigures[];
  /** By Worker. */
  memoryMiB: Sides<Record<string, number>>;
}

/** One model of one release. */
interface Described {
  version: string;
  /** Our own pairs in its languages: a validation set, and the behavioural suite. */
  ownSets?: [written: SetName, suite: SetName];
  bytes: number;
  terms: DataTerms[];
  /** A hash of all that decides its scores. */
  behaviour: string;
}

interface Task {
  id: string;
  model: Sides<Described>;
  exams: Exam[];
  leftOut: string[];
}

export interface Examining {
  config: Config;
  profile: Profile;
  intakes: Map<string, Intake>;
}

async function describeModels({ folder, files }: Release): Promise<Map<string, Described>> {
  const read = folderReader(folder);
  const models = new Map<string, Described>();
  for (const id of (await readCatalogue(read)).models) {
    const manifest = await readModelManifest(read, id);
    const isKnowing = manifest.kind === 'knowing';
    const parts = [manifest, ...(isKnowing ? [await readVerifierManifest(read, manifest.verifier.id)] : [])];
    const pack = isKnowing && manifest.knowledge.outlines > 0 && `knowledge/${manifest.knowledge.pack}`;
    const folders = [...parts.map(({ id }) => modelFolder(id)), pack];
    models.set(id, {
      version: manifest.version,
      ownSets: isKnowing
        ? manifest.languages?.[1]
          ? ['multi-written', 'multi-suite']
          : ['written', 'suite']
        : undefined,
      bytes: bytesOf(modelFiles(parts)),
      terms: parts.flatMap(({ terms }) => terms.data),
      behaviour: hashOf([folders.map((folder) => files[`${folder}/manifest.json`]), files[GLOSSARY_PATH]]),
    });
  }
  return models;
}

/** A model is examined on the validation split of each set that either side learnt from. */
async function taskFor(id: string, model: Sides<Described>, { config, profile, intakes }: Examining): Promise<Task> {
  if (model.live?.behaviour === model.candidate.behaviour) return { id, model, exams: [], leftOut: [] };
  const learnt = [...(model.live?.terms ?? []), ...model.candidate.terms].map(({ name }) => name);
  const [written, suite] = model.candidate.ownSets ?? [];
  const sets = [...new Set([...learnt, ...(written ? [written] : [])])].filter(isSet);
  const exams: Exam[] = [];
  for (const name of sets.filter((name) => isPresent(name))) {
    exams.push({ name, kind: 'validation', pairs: await validationSample(name, SIZES[profile].set, SAMPLE_SEED) });
  }
  if (suite) exams.push({ name: 'behavioural suite', kind: 'suite', pairs: await loadSet(suite, 'test') });
  const threshold = config.models[id]?.frozen?.threshold;
  exams.push({ name: 'frozen pairs', kind: 'frozen', pairs: intakes.get(id)?.frozen ?? [], threshold });

  const leftOut = sets.filter((name) => !isPresent(name));
  const usable = exams.filter(({ pairs }) => pairs.length > 0);
  if (usable.length > 0) return { id, model, exams: usable, leftOut };
  throw new Error(`${id} has changed, and there are no pairs to judge it on. Set KNOWING_DATA, or give it "frozen".`);
}

async function compare(task: Task, both: Sides<string>, profile: Profile, scratch: string): Promise<Comparison> {
  const { id, model, exams, leftOut } = task;
  const folders = { ...both, live: model.live && both.live };
  const quality = await compareQuality(id, folders, exams, scratch);
  const pairs = exams.flatMap(({ pairs }) => pairs);
  const timed = shuffled(pairs, seededRandom(SAMPLE_SEED)).slice(0, SIZES[profile].timed);
  const [candidate, live] = await timeChecks(id, [folders.candidate, ...(folders.live ? [folders.live] : [])], timed);
  return { ...quality, leftOut, cpuMs: { live, candidate } };
}

async function examine(stages: Stages, task: Task, folders: Sides<string>, profile: Profile): Promise<ModelFigures> {
  const { id, model, exams } = task;
  const sides = <Key extends keyof Described>(key: Key): Sides<Described[Key]> => ({
    live: model.live?.[key],
    candidate: model.candidate[key],
  });
  const figures = { id, version: sides('version'), bytes: sides('bytes'), terms: sides('terms') };
  if (exams.length === 0) return figures;
  const { result } = await stages.run({
    stage: 'evaluate',
    subject: `${id} ${model.candidate.version} against ${model.live?.version ?? 'no live version'}`,
    inputs: task,
    make: (scratch) => compare(task, folders, profile, scratch),
  });
  return { ...figures, comparison: result };
}

async function compareMemory(candidate: Release, live: Release): Promise<Evaluation['memoryMiB']> {
  const used = await measureMemory(candidate.folder);
  return { live: live.id === candidate.id ? used : await measureMemory(live.folder), candidate: used };
}

export async function evaluate(stages: Stages, candidate: Release, live: Release, how: Examining): Promise<Evaluation> {
  const before = await describeModels(live);
  const models: ModelFigures[] = [];
  for (const [id, now] of await describeModels(candidate)) {
    const task = await taskFor(id, { live: before.get(id), candidate: now }, how);
    models.push(await examine(stages, task, { live: live.folder, candidate: candidate.folder }, how.profile));
  }
  const { result: memoryMiB } = await stages.run({
    stage: 'evaluate',
    subject: "the Workers' memory",
    inputs: [candidate.id, live.id, workerSettings()],
    make: () => compareMemory(candidate, live),
  });
  return { models, memoryMiB };
}
