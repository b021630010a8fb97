// Each piece of work has a folder that is named by the hash of its inputs. If the folder holds a result, the work is
// skipped; if it holds anything else, that is what a killed run left to resume from.
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { hashOf, replaceJson } from './files.ts';

/** Part of every folder's name, so that work of another format is done again and never misread. */
const WORK_FORMAT = 1;

export const STAGES = ['intake', 'index', 'train', 'export', 'evaluate', 'gate', 'smoke', 'publish'] as const;
export type StageName = (typeof STAGES)[number];

export interface StageEntry {
  stage: StageName;
  status: 'done' | 'skipped';
  detail: string;
  seconds?: number;
}

export interface Work<Result> {
  stage: StageName;
  /** What is being made, such as a model's id. */
  subject: string;
  /** All that decides the result. */
  inputs: unknown;
  /** Its result must be plain data. */
  make(folder: string): Promise<Result>;
}

export interface Stages {
  run<Result>(work: Work<Result>): Promise<{ folder: string; result: Result }>;
  /** Records a stage that keeps nothing. */
  note(stage: StageName, status: StageEntry['status'], detail: string): Promise<void>;
  /** Removes the work that this run did not use. */
  tidy(): Promise<void>;
}

export const workFolder = (releases: string): string => join(releases, '.work');

export function openStages(releases: string, record: (entry: StageEntry) => Promise<void>): Stages {
  const root = workFolder(releases);
  const used = new Set<string>();
  return {
    note: (stage, status, detail) => record({ stage, status, detail }),

    async run({ stage, subject, inputs, make }) {
      const name = `${stage}-${hashOf([WORK_FORMAT, inputs]).slice(0, 16)}`;
      const [folder, done] = [join(root, name), join(root, name, 'result.json')];
      used.add(name);
      if (existsSync(done)) {
        await record({ stage, status: 'skipped', detail: `${subject}: its inputs are unchanged` });
        return { folder, result: JSON.parse(await readFile(done, 'utf8')).result };
      }
      const isResumed = existsSync(folder);
      console.error(`${isResumed ? 'Resuming' : 'Starting'} ${stage}: ${subject}`);
      const start = performance.now();
      await mkdir(folder, { recursive: true });
      const result = await make(folder);
      await replaceJson(done, { result });
      const seconds = Math.round((performance.now() - start) / 1000);
      await record({ stage, status: 'done', detail: isResumed ? `${subject}, resumed` : subject, seconds });
      return { folder, result };
    },

    async tidy() {
      const unused = (existsSync(root) ? await readdir(root) : []).filter((name) => !used.has(name));
      for (const name of unused) {
        // The result goes first: half a folder must not pass for finished work.
        await rm(join(root, name, 'result.json'), { force: true }).catch(() => undefined);
        await rm(join(root, name), { recursive: true, force: true });
      }
    },
  };
}
