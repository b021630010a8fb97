import { env } from 'cloudflare:workers';
import { SHARING, type Sharing } from '../api/access/sharing.ts';
import type { OpenFile, Playground } from '../api/deployment.ts';
import { Problem } from '../api/problem.ts';
import { type Fetcher, openAsset } from './assets.ts';
import { BUCKET_BINDING, BUCKET_PREFIX } from './bucket.ts';

interface StreamingBucket {
  get(key: string): Promise<{ body: ReadableStream<Uint8Array> } | null>;
}

const openArtifact: OpenFile = async (path) => {
  const bucket = env[BUCKET_BINDING] as StreamingBucket | undefined;
  if (bucket && path.startsWith(BUCKET_PREFIX)) return (await bucket.get(path))?.body;
  return openAsset(env.ASSETS as Fetcher, path);
};

function sharing(): Sharing {
  const setting = SHARING.find((name) => name === (env.ON_DEVICE ?? 'public'));
  if (setting) return setting;
  throw new Problem('misconfigured', `The Worker's setting ON_DEVICE must be one of: ${SHARING.join(', ')}.`);
}

/** The playground's files, from the Worker's bindings. */
export const playground: Playground = {
  // A deploy copies the page in among the assets. `npm start` copies nothing, and binds the build's folder as BUILD.
  openPage: (name) => openAsset((env.BUILD ?? env.ASSETS) as Fetcher, `playground/${name}`),
  openArtifact,
  async read(path) {
    const body = await openArtifact(path);
    if (!body) throw new Error(`There is no ${path}.`);
    return new Uint8Array(await new Response(body).arrayBuffer());
  },
  sharing,
};
