declare module '*/jieba_rs_wasm_bg.wasm' {
  const compiled: WebAssembly.Module;
  export default compiled;
}
