// The contender of `npm run bench -- training`: one step of our loop on a BERT, with the loss of a pair's cosine.
import { createInterface } from 'node:readline';
import { adamW } from '../../../training/fit/adamw.ts';
import { packTokens, tfOps } from '../../../training/fit/tf-ops.ts';
import { textVector } from '../../../training/models/aligned.ts';
import { loadPretrained } from '../../../training/models/pretrained.ts';
import { transformer } from '../../../training/models/transformer.ts';
import { tf, toTensor } from '../../../training/tf.ts';
import type { Reply, Step } from './contender.ts';

const { config, weights } = await loadPretrained(process.argv[2]);
const parameters = new Map([...weights].map(([name, weight]) => [name, tf.variable(toTensor(weight))]));
const trained = new Map([...parameters].filter(([name]) => name !== 'words'));
const optimizer = adamW(trained, 0.01);
const o = tfOps(parameters, true);

function lossOf({ ids, labels }: Step): tf.Scalar {
  const tokens = packTokens(ids.map((text) => ({ ids: text })));
  const [first, second] = tf.split(textVector(o, { states: transformer(o, config, tokens), mask: tokens.mask }), 2);
  return first.mul(second).sum([1, 2]).sub(labels).square().mean();
}

let step = 0;
for await (const line of createInterface({ input: process.stdin })) {
  const started = performance.now();
  const loss = tf.tidy(() => {
    const { value, grads } = tf.variableGrads(() => lossOf(JSON.parse(line)), [...trained.values()]);
    optimizer.update(new Map([...trained].map(([name, weight]) => [name, grads[weight.name]])), ++step, () => 6e-5);
    return value.dataSync()[0];
  });
  const reply: Reply = {
    ms: performance.now() - started,
    scores: [loss],
    peakMiB: process.resourceUsage().maxRSS / 1024,
  };
  console.log(JSON.stringify(reply));
}
