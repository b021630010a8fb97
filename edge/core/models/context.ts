import type { Host } from '../host.ts';
import { openPack } from '../knowledge/pack.ts';
import { createOnce } from '../once.ts';
import type { ModelContext } from './family.ts';
import { loadVerifier, type OpenVerifier } from './knowing/verifier.ts';

export interface ContextOptions {
  /** For a host that runs the verifier elsewhere. By default it is loaded beside the first stage. */
  openVerifier?: OpenVerifier;
  /** How many tokens' encodings outlast a session. A server keeps none, since its speed would tell of others' texts. */
  sharedTokens?: number;
}

/** Models that name one pack or one verifier share it. */
export function createModelContext(host: Host, options: ContextOptions = {}): ModelContext {
  const { openVerifier = (name) => loadVerifier(host, name), sharedTokens } = options;
  const once = createOnce();
  return {
    host,
    sharedTokens,
    openPack: (name) => once(`pack ${name}`, () => openPack(host.read, `knowledge/${name}`, host)),
    openVerifier: (name) => once(`verifier ${name.id} ${name.version}`, () => openVerifier(name)),
  };
}
