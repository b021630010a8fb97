import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Sharing } from '../api/access/sharing.ts';
import type { OpenFile, Playground } from '../api/deployment.ts';
import { folderReader, PACKAGE_ARTIFACTS } from '../node/host.ts';

/** The built page. Both `edge/origin` and `dist/origin` lie two folders below the package's root. */
export const PLAYGROUND_FOLDER = fileURLToPath(new URL('../../dist/playground', import.meta.url));

export interface PlaygroundOptions {
  artifacts?: string;
  /** Which model browsers may download. @default 'public' */
  onDevice?: Sharing;
}

/** The file is opened by the first read, so the body that a HEAD request drops leaves nothing open. */
function streamOf(path: string): ReadableStream<Uint8Array> {
  let chunks: AsyncIterator<Buffer> | undefined;
  const source: UnderlyingDefaultSource<Uint8Array> = {
    async pull(controller) {
      chunks ??= createReadStream(path)[Symbol.asyncIterator]();
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: async () => void (await chunks?.return?.()),
  };
  return new ReadableStream(source, { highWaterMark: 0 });
}

function folderOpener(folder: string): OpenFile {
  return async (name) => {
    const found = await stat(join(folder, name)).catch(() => undefined);
    return found?.isFile() ? streamOf(join(folder, name)) : undefined;
  };
}

/** The playground's files, from this machine's disk. */
export function diskPlayground({ artifacts = PACKAGE_ARTIFACTS, onDevice = 'public' }: PlaygroundOptions): Playground {
  return {
    openPage: folderOpener(PLAYGROUND_FOLDER),
    openArtifact: folderOpener(artifacts),
    read: folderReader(artifacts),
    sharing: () => onDevice,
  };
}
