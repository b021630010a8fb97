// The entry of wrangler.chinese.toml.
import { cut, initSync } from 'jieba-wasm/web';
import { familyOf } from '../core/models/families.ts';
import { modelEntrypoint, NO_HTTP } from './model-worker.ts';
import { openWasmGraph } from './onnx.ts';

export const ChineseEntrypoint = modelEntrypoint({
  familyOf,
  open: openWasmGraph,
  async segmenter() {
    // The package does not export its WASM file, and a Worker may not compile one from bytes.
    const jieba = await import('../../node_modules/jieba-wasm/pkg/web/jieba_rs_wasm_bg.wasm');
    initSync({ module: jieba.default });
    return cut;
  },
});

export default NO_HTTP;
