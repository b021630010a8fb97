import { expect, test, vi } from 'vitest';
import { folderReader, nodeHost } from '../../../edge/node/host.ts';
import { scratchFiles } from '../cli/scratch.ts';

vi.mock('onnxruntime-node', () => {
  throw new Error('not installed');
});

const file = scratchFiles();

test('a folder is read whole or by range', async () => {
  file('bytes.bin', Uint8Array.of(0, 1, 2, 3));
  const read = folderReader(file('.'));
  expect(await read('bytes.bin')).toEqual(Uint8Array.of(0, 1, 2, 3));
  expect(await read('bytes.bin', { offset: 1, length: 2 })).toEqual(Uint8Array.of(1, 2));
  expect(await read('bytes.bin', { offset: 3, length: 9 })).toEqual(Uint8Array.of(3));
  await expect(read('absent.bin')).rejects.toThrow();
});

test('without onnxruntime-node, WASM is the default, which is said once, and the native runtime is an error', async () => {
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  await nodeHost({ runtime: 'wasm' });
  expect(warn).not.toHaveBeenCalled();
  for (const host of [await nodeHost(), await nodeHost()]) expect(host.runtime).toBe('wasm');
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/slower.*ONNXRUNTIME_NODE_INSTALL=skip/)]]);
  await expect(nodeHost({ runtime: 'native' })).rejects.toThrow(/Install onnxruntime-node/);
});
