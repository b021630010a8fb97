// What is done with a job's texts before it is measured. The request's memo keeps the results for the later steps.
import { modelFor } from '../../core/models/language.ts';
import { acceptOnce } from '../../core/prepare.ts';
import type { ModelInfo } from '../../core/types.ts';
import { mapWithPauses, type Work } from '../../core/work.ts';
import { MAX_REQUEST_CHARACTERS } from '../limits.ts';
import { Problem } from '../problem.ts';
import type { Job } from './job.ts';

/** Refuses a text that is empty or too long, and a request that normalising makes longer than any body. */
export async function acceptTexts({ items, list, query, fieldOf }: Job, work: Work): Promise<void> {
  const seen = new Set<string>();
  let characters = 0;
  if (query !== undefined) acceptOnce(work.memo, query, 'query');
  await mapWithPauses(work, items, (texts, item) => {
    for (const [side, text] of texts.entries()) {
      if (!seen.has(text)) characters += acceptOnce(work.memo, text, fieldOf(item, side)).length;
      seen.add(text);
    }
    if (characters <= MAX_REQUEST_CHARACTERS) return;
    const cause = `The texts have more than ${MAX_REQUEST_CHARACTERS} characters once their ligatures are written out`;
    throw new Problem('too_large', `${cause}. Split ${list} into smaller requests.`, item);
  });
}

/** The ids of the models that a job needs: the one that it names or pins, or else one for each language in it. */
export async function chooseModels(job: Job, models: readonly ModelInfo[], work: Work): Promise<string[]> {
  const { options, items, query } = job;
  if (options.model !== undefined) return [options.model];
  if (options.version !== undefined || items.length === 0) {
    return [(models.find(({ version }) => version === options.version) ?? models[0]).id];
  }
  const choose = (texts: string[]): string => modelFor(models, query ? [query, ...texts] : texts, work.memo).id;
  return [...new Set(await mapWithPauses(work, items, choose))];
}
