import { readCatalogue } from '../../edge/core/artifacts/model.ts';
import { folderReader, PACKAGE_ARTIFACTS } from '../../edge/node/host.ts';

export const hasMulti = (await readCatalogue(folderReader(PACKAGE_ARTIFACTS))).models.includes('knowing-multi');
export const withMulti = (name) => (hasMulti ? name : `${name} (the artifacts hold no knowing-multi)`);
