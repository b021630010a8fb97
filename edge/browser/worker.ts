// The web worker: a host for core, which keeps inference off the page's thread.
import { createEngine } from '../core/engine.ts';
import { KnowingError } from '../core/errors.ts';
import { createFaq, type Faq } from '../core/tasks/faq.ts';
import type { Engine } from '../core/types.ts';
import { downloadAll } from './downloads.ts';
import { BrowserError, type Call, type Methods, type Reply } from './messages.ts';
import { PRECISIONS, startRuntime } from './runtime.ts';

/** It reaches every graph, so that shaders are compiled, and a GPU that cannot run them fails, during the load. */
const WARM_UP = { text_a: 'Thanks', text_b: 'Thank you' };

const reply = (message: Reply): void => postMessage(message);

let engine: Engine;
const faqs = new Map<string, Faq>();

const methods: Methods = {
  async load(setup) {
    const precision = PRECISIONS[setup.runtime];
    let total = 0;
    const { read, binary } = await downloadAll(setup, precision, (progress) => {
      total = progress.total;
      reply({ progress });
    });
    reply({ progress: { stage: 'starting', loaded: total, total } });
    engine = createEngine({ read, precision, lacksRanges: true, ...(await startRuntime(setup, binary)) });
    const session = await engine.session(setup.defaults);
    await session.checkMany([WARM_UP]);
    return { model: session.model, models: await engine.models() };
  },
  checkMany: async (pairs, options) => (await engine.session(options)).checkMany(pairs),
  fitFaq: async (id, entries, options) => void faqs.set(id, await createFaq(engine.session, entries, options)),
  matchFaq: (id, text, options) => (faqs.get(id) as Faq).match(text, options),
  dropFaq: async (id) => void faqs.delete(id),
};

/** Core wraps a host's failure in an error of its own, but the host's says more. */
function describe(error: unknown): Pick<BrowserError, 'code' | 'message'> {
  if (error instanceof KnowingError && error.cause instanceof BrowserError) return describe(error.cause);
  if (error instanceof KnowingError || error instanceof BrowserError)
    return { code: error.code, message: error.message };
  return { code: 'runtime_failed', message: `The model could not run in this browser: ${error}` };
}

async function answer({ id, method, args }: Call): Promise<void> {
  try {
    reply({ id, result: await Reflect.apply(methods[method], methods, args) });
  } catch (error) {
    reply({ id, error: describe(error) });
  }
}

// One call at a time: the runtime's WebGPU build cannot start a run while another waits for the GPU.
let queue = Promise.resolve();
addEventListener('message', ({ data }: MessageEvent<Call>) => {
  queue = queue.then(() => answer(data));
});
