import { expect, test } from 'vitest';
import { readVerifierManifest } from '../../../edge/core/artifacts/model.ts';
import { loadVerifier } from '../../../edge/core/models/knowing/verifier.ts';
import { nodeHost } from '../../../edge/node/host.ts';
import { multipliesSignedExactly, withSignedKernels } from '../../../edge/node/signed.ts';

const PAIRS = [{ text_a: 'Turn on the porch light at dusk.', text_b: 'Switch the porch light off.' }];

async function judged(host, change) {
  const verifier = await loadVerifier(
    { ...host, open: (files) => host.open(change(files)) },
    await readVerifierManifest(host.read, 'verifier'),
  );
  return verifier.judge(PAIRS);
}

test('signed kernels give the same logits to the last bit, where a runtime multiplies them exactly', async () => {
  const host = await nodeHost({ runtime: 'wasm' });
  expect(await multipliesSignedExactly(host.open)).toBe(true);
  let changed = 0;
  const signed = await judged(host, (files) => {
    const result = withSignedKernels(files);
    if (result !== files) changed++;
    return result;
  });
  expect(changed).toBe(1);
  expect(signed).toEqual(await judged(host, (files) => files));
});

test('on this CPU, the default runtime gives what it gives for the files as they are stored', async () => {
  const host = await nodeHost({ threads: 1 });
  expect(await judged(host, (files) => files)).toEqual(await judged(host, (files) => ({ ...files, unsigned: false })));
});
