// A training step beside PyTorch's: one model, one thread, and the same batches in turns.
import { join } from 'node:path';
import { single } from '../../edge/core/text/tokenizer.ts';
import { stockTokenizer } from '../../training/evaluate/stock-encoder.ts';
import { currentNativeEnvironment } from '../process/native.ts';
import { type Entry, inTurns, type Step, start, totalMs } from './peers/contender.ts';
import { FLOAT_ENCODER, inPython } from './peers/entries.ts';
import { dealer } from './peers/workload.ts';

const [PAIRS, WARM_UP, STEPS] = [32, 2, 4];

/** The batches are of pairs of like length, which leaves PyTorch little to pad. */
async function batches(): Promise<Step[]> {
  const tokenizer = await stockTokenizer();
  const idsOf = (text: string): number[] => single(tokenizer, tokenizer.encode(text));
  const deal = await dealer({ parade: 600, qqp: 600, mrpc: 600 });
  return [WARM_UP, STEPS].flatMap((count) => {
    const pairs = deal(count * PAIRS)
      .map(({ text_a, text_b, label }) => ({ a: idsOf(text_a), b: idsOf(text_b), label }))
      .sort((x, y) => Math.max(x.a.length, x.b.length) - Math.max(y.a.length, y.b.length));
    return Array.from({ length: count }, (): Step => {
      const some = pairs.splice(0, PAIRS);
      return {
        task: 'step',
        ids: [...some.map(({ a }) => a), ...some.map(({ b }) => b)],
        labels: some.map(({ label }) => label),
      };
    });
  });
}

export async function measureTraining(): Promise<object[]> {
  const native = await currentNativeEnvironment();
  if (!native) throw new Error("Timing a step needs TensorFlow's native library. Run `npm run setup:native`.");
  const entries: Entry[] = [
    {
      name: 'Knowing',
      command: [process.execPath, join(import.meta.dirname, 'peers/trainer.ts'), FLOAT_ENCODER],
      environment: { ...native, TF_NUM_INTRAOP_THREADS: '1' },
    },
    inPython('PyTorch, float32', 'train', { model: FLOAT_ENCODER, bfloat16: false }),
    inPython('PyTorch, bfloat16', 'train', { model: FLOAT_ENCODER, bfloat16: true }),
  ];
  const steps = await batches();
  const contenders = entries.map(start);
  try {
    const replies = await inTurns(contenders, steps);
    const times = replies.map((own) => totalMs(own.slice(WARM_UP)) / STEPS);
    return entries.map(({ name }, index) => ({
      contender: name,
      'ms a step': times[index],
      "Knowing's speed over its": times[index] / times[0],
      'last loss': replies[index].at(-1)?.scores?.[0],
      'peak MiB': replies[index].at(-1)?.peakMiB,
    }));
  } finally {
    for (const contender of contenders) contender.stop();
  }
}
