// Tells the user, once a run, when an answer comes from a model that is for research only.
import type { ModelInfo } from '../../core/types.ts';
import { notify } from '../terminal/streams.ts';

export interface Service {
  models(): Promise<ModelInfo[]>;
}

const listings = new WeakMap<Service, Promise<ModelInfo[]>>();
const told = new Set<string>();

/** A server that fails to list its models, or is too old to give their terms, has still answered. */
function modelsOf(service: Service): Promise<ModelInfo[]> {
  const listing =
    listings.get(service) ??
    service.models().then(
      (models) => models.filter((model) => 'commercial_use' in model),
      () => [],
    );
  listings.set(service, listing);
  return listing;
}

export async function tellTerms(service: Service, answers: readonly { model: string }[]): Promise<void> {
  for (const { id, commercial_use } of answers.length > 0 ? await modelsOf(service) : []) {
    if (commercial_use || told.has(id) || !answers.some(({ model }) => model === id)) continue;
    told.add(id);
    notify(`note: ${id} is for research only. Its terms do not allow commercial use.`);
  }
}

/** Duplicates name no model, so it is chosen here as it was for each text. */
export async function tellTermsOfSearch(service: Service, texts: readonly string[], named?: string): Promise<void> {
  const models = await modelsOf(service);
  if (models.length === 0) return;
  const { modelFor } = await import('../../core/models/language.ts');
  await tellTerms(
    service,
    texts.map((text) => ({ model: named ?? modelFor(models, [text]).id })),
  );
}
