import { exactIndex, type VectorIndex } from '../core/tasks/neighbours.ts';

/** Up to here an exact search costs less than encoding the texts does. */
const MAX_EXACT = 2000;

type Usearch = typeof import('usearch');

/** One thread, so that the same vectors always give the same graph and a checkpoint can be replayed. */
function approximateIndex({ Index, MetricKind, ScalarKind }: Usearch): VectorIndex {
  let index: InstanceType<Usearch['Index']> | undefined;
  return {
    add(id, vector) {
      index ??= new Index(vector.length, MetricKind.Cos, ScalarKind.F32);
      index.add(BigInt(id), vector, 1);
    },
    nearest(vector, count) {
      if (!index) return [];
      const { keys, distances } = index.search(vector, count, 1);
      return Array.from(keys, (key, rank) => ({ id: Number(key), cosine: 1 - distances[rank] }));
    },
  };
}

/** An empty index that suits this many vectors. usearch is optional, because it has no build for some platforms. */
export async function indexFor(count: number): Promise<VectorIndex> {
  if (count <= MAX_EXACT) return exactIndex();
  try {
    return approximateIndex(await import('usearch'));
  } catch {
    process.emitWarning('usearch did not load, so each text is compared with every other. Install it for big files.');
    return exactIndex();
  }
}
