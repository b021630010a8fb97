// The kernel: a transformer's arithmetic in AssemblyScript, on plain 128-bit SIMD, so that every WASM host gives the
// same bits. ../core/runtime/kernel calls it, and owns the memory. Arrays are passed as addresses, hold rows of
// floats unless they say otherwise, and have widths that are multiples of 16. Rows are read up to four at a time, so
// an array needs room for three more.
export { attend } from './attention';
export { dense, pack } from './dense';
export { floatProduct } from './float-product';
export { addAndNorm, gelu } from './rows';
