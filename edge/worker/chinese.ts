// The Chinese Worker. It answers the public Worker's service binding, and nothing over HTTP.
import { WorkerEntrypoint } from 'cloudflare:workers';
import { cut, initSync } from 'jieba-wasm/web';
// The package does not export its WASM file, and a Worker may not compile one from bytes.
import jieba from '../../node_modules/jieba-wasm/pkg/web/jieba_rs_wasm_bg.wasm';
import { type ChineseService, createChineseService } from '../core/chinese/service.ts';
import { KnowingError } from '../core/errors.ts';
import type { ChineseBinding, Outcome } from './chinese-link.ts';
import { keepInIsolate } from './host.ts';

const resident = keepInIsolate((host) =>
  createChineseService(host, async () => {
    initSync({ module: jieba });
    return cut;
  }),
);

async function attempt<T>(use: (service: ChineseService) => Promise<T>): Promise<Outcome<T>> {
  try {
    return { value: await resident(use) };
  } catch (error) {
    if (error instanceof KnowingError) return { failure: error.message };
    throw error;
  }
}

export class ChineseEntrypoint extends WorkerEntrypoint implements ChineseBinding {
  async open(): ReturnType<ChineseBinding['open']> {
    return {
      count: (model, texts) => attempt((service) => service.count(model, texts)),
      start: (model, keepTokens) => attempt((service) => service.start(model, keepTokens)),
    };
  }
}

export default { fetch: (): Response => new Response(null, { status: 404 }) };
