// A new family is a folder here, a row in this table, and the schema of its manifest in ../artifacts/model.ts.
import type { ServedManifest } from '../artifacts/model.ts';
import type { Host } from '../host.ts';
import { openBimpm } from './bimpm/model.ts';
import type { Model, ModelContext } from './family.ts';
import { openKnowing } from './knowing/model.ts';

interface Family<Manifest> {
  /** Reads nothing yet. */
  open(manifest: Manifest, context: ModelContext): Model;
  /** What it needs that this host does not have. */
  lacks?(host: Host): string | undefined;
}

const FAMILIES: { [Kind in ServedManifest['kind']]: Family<ServedManifest & { kind: Kind }> } = {
  knowing: { open: openKnowing },
  bimpm: { open: openBimpm, lacks: ({ segmenter }) => (segmenter ? undefined : 'Jieba') },
};

export const familyOf = ({ kind }: ServedManifest): Family<ServedManifest> => FAMILIES[kind];
