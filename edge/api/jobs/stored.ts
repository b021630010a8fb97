// A job that matches a text against a list that is built into the deployment.
import { covers, modelFor, unreadLanguage } from '../../core/models/language.ts';
import { optionsOf } from '../../core/options.ts';
import { acceptOnce } from '../../core/prepare.ts';
import type { CheckOptions, ModelInfo, StoredCollection } from '../../core/types.ts';
import type { Memo } from '../../core/work.ts';
import type { ApiContext } from '../deployment.ts';
import { Problem } from '../problem.ts';
import type { Job } from './job.ts';

const NOUNS = { collection: 'collection', faq: 'FAQ' };

/** The list that the path names. An FAQ is a collection with intents, so the two share their names. */
export async function storedList(c: ApiContext, kind: keyof typeof NOUNS): Promise<StoredCollection> {
  const name = c.req.param('name') ?? '';
  const names = await c.env.engine.collections();
  if (names.includes(name)) return c.env.engine.collection(name);
  const cure = names.length > 0 ? `Use one of: ${names.join(', ')}` : `Its owner can add one with --${kind} NAME=FILE`;
  throw new Problem(`unknown_${kind}`, `This deployment has no ${NOUNS[kind]} of that name. ${cure}.`);
}

/** The model that encoded a collection matches against it, but for a text that it does not read. */
function readerOf(models: ModelInfo[], id: string, pair: string[], memo: Memo): string {
  acceptOnce(memo, pair[0], 'text');
  const [encoder, reader] = [models.find((model) => model.id === id), modelFor(models, pair, memo)];
  return encoder && unreadLanguage(encoder, [pair[0]], memo) && covers(reader, encoder) ? reader.id : id;
}

/** All of the job but its running. `checks` is how many entries it may verify. */
export function matchingJob(
  request: CheckOptions & { text: string },
  { model, entries }: StoredCollection,
  { checks, models, memo }: { checks: number; models: ModelInfo[]; memo: Memo },
): Omit<Job, 'run'> {
  if ((request.model ?? model) !== model) {
    throw new Problem('invalid_field', `model must be ${model}, which encoded this collection. Leave it out.`);
  }
  const { text } = request;
  // Which entries will be read is not known until the model has run, so one of average length stands in for each.
  const meanLength = entries.reduce((sum, entry) => sum + entry.text.length, 0) / entries.length;
  const typical = entries.find((entry) => entry.text.length >= meanLength)?.text ?? text;
  const isPinned = request.model !== undefined || request.version !== undefined;
  return {
    options: { ...optionsOf(request), model: isPinned ? model : readerOf(models, model, [text, typical], memo) },
    list: 'matches',
    items: Array(Math.min(checks, entries.length)).fill([text, typical]),
    fieldOf: () => 'text',
  };
}
