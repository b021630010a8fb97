import { constants } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { PACKAGE_ARTIFACTS } from '../../edge/node/host.ts';
import { temporaryFolder } from '../../edge/node/outputs.ts';
import { PLAYGROUND_FOLDER } from '../../edge/origin/playground.ts';
import { buildPlayground } from './bundle.ts';

const COPY = { recursive: true, dereference: true, mode: constants.COPYFILE_FICLONE };

/** Builds the page into a copy of an artifacts folder, since a Worker has only one folder of assets. */
export async function addPlayground(folder: string): Promise<void> {
  await buildPlayground();
  await cp(PLAYGROUND_FOLDER, join(folder, 'playground'), COPY);
}

/** The public Worker's assets, in a folder that lasts as long as this process. */
export async function assetsWithPlayground(artifacts = PACKAGE_ARTIFACTS): Promise<string> {
  const folder = temporaryFolder('assets');
  await cp(artifacts, folder, COPY);
  await addPlayground(folder);
  return folder;
}
