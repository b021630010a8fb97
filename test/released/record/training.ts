// Writes an ELMo, a finished checkpoint with its BiMPM folder, and a Knowing checkpoint that was stopped halfway.
import { spawn } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fixture, outputOf, ROOT } from '../checkout.ts';
import { trainingRuns } from '../training-runs.ts';
import { released, root, scratch } from './source.ts';

const { pretrainElmo, elmoPath } = await released('training/chinese/pretrain.ts');
const { textSources } = await released('training/data/texts.ts');
const { listModel } = await released('training/export/folder.ts');
const { readSafetensors, writeSafetensors } = await released('training/models/safetensors.ts');
const { TINY_ELMO, writeChineseData } = await released('test/training/chinese/world.ts');
const { writeCheckpoint } = await released('test/training/tiny-world.ts');

await writeCheckpoint(fixture('backbone'), 'bert');

const text = join(writeChineseData(join(scratch, 'chinese')), 'text-zh/questions');
await pretrainElmo(TINY_ELMO, textSources([text]), scratch);
const { weights, metadata } = await readSafetensors(elmoPath(scratch, TINY_ELMO));
const elmo = JSON.parse(metadata.elmo);
const simplified = Object.fromEntries([...'碼麼訂單'].map((character) => [character, elmo.simplified[character]]));
await writeSafetensors(fixture('elmo.safetensors'), {
  weights,
  metadata: { elmo: JSON.stringify({ ...elmo, simplified }) },
});

/** With a clock that leaps, the loop saves after every step. The process ends when the first save is there. */
const stopAt = (path) => `
  import { existsSync } from 'node:fs';
  let now = Date.now();
  Date.now = () => (now += 200_000);
  const watch = () => (existsSync(${JSON.stringify(path)}) ? process.exit() : setImmediate(watch));
  watch();`;

const train = (args, env, before = []) =>
  outputOf(
    spawn(process.execPath, [...before, join(root, 'build/train.ts'), ...args], {
      cwd: ROOT,
      env: { ...process.env, ...env },
    }),
  );

rmSync(fixture('checkpoints'), { recursive: true, force: true });
const { env, runs } = trainingRuns(scratch, root);
const stop = `data:text/javascript,${encodeURIComponent(stopAt(fixture('checkpoints', runs.knowing.checkpoint)))}`;
await train([...runs.knowing.args, '--runs', fixture('checkpoints')], env, ['--import', stop]);
await train([...runs.bimpm.args, '--runs', fixture('checkpoints')], env);
cpSync(join(runs.bimpm.out, 'models/bimpm-zh'), fixture('format-2/models/bimpm-zh'), { recursive: true });
await listModel(fixture('format-2'), 'bimpm-zh');
