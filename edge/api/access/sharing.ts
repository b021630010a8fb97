// Which artifacts a browser may download. Whatever holds an owner's own data is private unless they say otherwise.
import { readCatalogue } from '../../core/artifacts/model.ts';
import {
  type ModelParts,
  manifestPaths,
  modelFiles,
  packFiles,
  readBrowserModels,
} from '../../core/artifacts/parts.ts';
import { KnowingError } from '../../core/errors.ts';
import type { ReadFile } from '../../core/host.ts';

/** `public` shares a model only if it holds nothing of its owner's, and `any` whatever it holds. */
export const SHARING = ['public', 'any', 'off'] as const;
export type Sharing = (typeof SHARING)[number];

/** The models that browsers get, with every path that they may read; or why there are none. */
export type Offer = { models: string[]; paths: ReadonlySet<string> } | { refusal: string };

/** What fine-tuning calls its owner's pairs in a model's terms. */
const OWN_DATA = 'own-data';

/** The hash of each shipped pack's directory, which has a checksum of every block. Any other pack may hold private notes. */
const PUBLIC_PACKS = [
  'd0960e49cd35a83ba416944619c14ddbb43ef8ba2590adf8321e0fb3dfae7be9',
  'd84e10bb45a6d7326e28392f0384f899016bae6f9641f9161c87aeab58aaf364',
];

const SETTING = 'ON_DEVICE on a Worker, --on-device for knowing serve';

function privatePart({ model, pack }: ModelParts): string | undefined {
  if (model.terms.data.some(({ name }) => name === OWN_DATA)) return "was trained on its owner's pairs";
  return !pack || PUBLIC_PACKS.includes(pack.files['directory.bin']?.sha256)
    ? undefined
    : "reads its owner's knowledge pack";
}

function pathsOf(parts: ModelParts): string[] {
  const files = [...modelFiles([parts.model, parts.verifier]), ...packFiles(parts)];
  return [...manifestPaths(parts), ...files.map(({ path }) => path)];
}

async function offerOf(read: ReadFile, ids: string[], sharing: Sharing): Promise<Offer> {
  try {
    const all = await readBrowserModels(read, ids);
    const reasons = all.map((parts) => sharing === 'public' && privatePart(parts));
    if (reasons[0])
      return { refusal: `${ids[0]} ${reasons[0]}, so it is private. To share it, set "any" (${SETTING}).` };
    const shared = all.filter((_, at) => !reasons[at]);
    return { models: shared.map(({ model }) => model.id), paths: new Set(shared.flatMap(pathsOf)) };
  } catch (error) {
    if (error instanceof KnowingError && error.code === 'unknown_model') return { refusal: error.message };
    throw error;
  }
}

/** Offers each language's default model and no other, so that a browser's verdicts are the server's. */
export async function findOffer(read: ReadFile, sharing: Sharing): Promise<Offer> {
  if (sharing === 'off') return { refusal: `This server's owner has turned on-device use off (${SETTING}).` };
  return offerOf(read, (await readCatalogue(read)).models, sharing);
}
