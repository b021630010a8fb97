// Prints @xenova/transformers' token ids. In a process of its own, because it loads an old ONNX Runtime.
import { readFileSync } from 'node:fs';
import { BertTokenizer } from './node_modules/@xenova/transformers/src/tokenizers.js';

const tokenizer = new BertTokenizer(JSON.parse(readFileSync(process.argv[2], 'utf8')), {});
const texts = JSON.parse(readFileSync(0, 'utf8'));
console.log(JSON.stringify(texts.map((text) => tokenizer.encode(text))));
