import type { Host } from '../host.ts';
import { openPack } from '../knowledge/pack.ts';
import type { Retriever } from '../knowledge/retriever.ts';
import { createOnce } from '../once.ts';
import type { ModelContext } from './family.ts';
import { loadVerifier, type OpenVerifier } from './knowing/verifier.ts';

export interface ContextOptions {
  /** For a host that runs the verifier elsewhere. By default it is loaded beside the first stage. */
  openVerifier?: OpenVerifier;
  /** How many tokens' encodings outlast a session. A server keeps none, since its speed would tell of others' texts. */
  sharedTokens?: number;
}

/** Reading ahead begins with the first retrieval, when the graphs have loaded and no longer need the room. */
async function openRetriever({ read, spareBytes, inBackground }: Host, name: string): Promise<Retriever> {
  const pack = await openPack(read, `knowledge/${name}`, spareBytes);
  let hasBegun = false;
  return {
    dimensions: pack.dimensions,
    async retrieve(...query) {
      const retrieval = await pack.retrieve(...query);
      // A damaged block is reported to the retrieval that needs it.
      if (!hasBegun) inBackground?.(pack.readAhead().catch(() => undefined));
      hasBegun = true;
      return retrieval;
    },
  };
}

/** Models that name one pack or one verifier share it. */
export function createModelContext(host: Host, options: ContextOptions = {}): ModelContext {
  const { openVerifier = (name) => loadVerifier(host, name), sharedTokens } = options;
  const once = createOnce();
  return {
    host,
    sharedTokens,
    openPack: (name) => once(`pack ${name}`, () => openRetriever(host, name)),
    openVerifier: (name) => once(`verifier ${name.id} ${name.version}`, () => openVerifier(name)),
  };
}
