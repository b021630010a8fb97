// The entry of wrangler.chinese.toml.
import { cut, initSync } from 'jieba-wasm/web';
// The package does not export its WASM file, and a Worker may not compile one from bytes.
import jieba from '../../node_modules/jieba-wasm/pkg/web/jieba_rs_wasm_bg.wasm';
import { modelEntrypoint, NO_HTTP } from './model-worker.ts';

export const ChineseEntrypoint = modelEntrypoint(async () => {
  initSync({ module: jieba });
  return cut;
});

export default NO_HTTP;
