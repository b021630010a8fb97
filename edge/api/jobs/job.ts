import type { z } from 'zod';
import { dedupe, dedupeSessionOptions } from '../../core/tasks/dedupe.ts';
import { confirmedFor, match } from '../../core/tasks/match.ts';
import { RANK_KEEP_TOKENS, rank } from '../../core/tasks/rank.ts';
import { acceptText } from '../../core/text/clean.ts';
import type { CheckOptions, Session, SessionOptions, StoredCollection, Verdict, Warning } from '../../core/types.ts';
import type { batchAnswer, dedupeAnswer, matchAnswer, paraphraseAnswer, rerankAnswer } from '../answers.ts';
import type { Place } from '../deployment.ts';
import { Problem } from '../problem.ts';
import type { batchRequest, dedupeRequest, matchRequest, paraphraseRequest, rerankRequest } from '../requests.ts';

/** What the server adds to a model's results. */
export interface Stamp {
  id: string;
  served_by: Place;
  warnings: Warning[];
  /** The size of the request. */
  tokens: number;
}

/** A valid request, in the form in which it is measured, routed and run. */
export interface Job<Answer extends object = object> {
  options: SessionOptions;
  /** The name of the list, and the texts of each of its items. */
  list: string;
  items: ([string] | [string, string])[];
  /** A text that every part of the list would need. */
  shared?: string;
  /** How to make it smaller, where that is not by splitting the list. */
  shrink?: string;
  run(session: Session, stamp: Stamp): Promise<Answer>;
}

export function withModel(job: Job, model: string): Job {
  return { ...job, options: { ...job.options, model } };
}

/** The names of Cohere's and Jina's rerankers, which their clients must send. */
const FOREIGN_MODEL = /^(rerank-|jina-)/;

function optionsOf({ model, version, threshold, verify, strict, explain, glossary }: CheckOptions): CheckOptions {
  return { model, version, threshold, verify, strict, explain, glossary };
}

/** The models get a text as it was sent, since `strict` sees what clean-up hides. */
function checked(text: unknown, field: string): string {
  acceptText(text, field);
  return text as string;
}

function headOf(
  { model }: Session,
  { id, served_by, warnings }: Stamp,
  results: readonly { warnings: Warning[] }[],
): Omit<z.infer<typeof dedupeAnswer>, 'groups'> {
  const all = new Set([...results.flatMap((result) => result.warnings), ...warnings]);
  return { id, model: model.id, version: model.version, served_by, warnings: [...all] };
}

function stamped(verdict: Verdict, { id, served_by, warnings }: Stamp): z.infer<typeof paraphraseAnswer> {
  return { id, ...verdict, served_by, warnings: [...verdict.warnings, ...warnings] };
}

export function paraphraseJob(request: z.infer<typeof paraphraseRequest>): Job<z.infer<typeof paraphraseAnswer>> {
  const { text_a, text_b } = request;
  return {
    options: optionsOf(request),
    list: 'pairs',
    items: [[checked(text_a, 'text_a'), checked(text_b, 'text_b')]],
    run: async (session, stamp) => stamped((await session.checkMany([{ text_a, text_b }]))[0], stamp),
  };
}

export function batchJob(request: z.infer<typeof batchRequest>): Job<z.infer<typeof batchAnswer>> {
  const { pairs } = request;
  return {
    options: optionsOf(request),
    list: 'pairs',
    items: pairs.map((pair, i) => [
      checked(pair.text_a, `pairs[${i}].text_a`),
      checked(pair.text_b, `pairs[${i}].text_b`),
    ]),
    async run(session, stamp) {
      const verdicts = await session.checkMany(pairs);
      return {
        ...headOf(session, stamp, verdicts),
        tokens: verdicts.reduce((sum, { tokens }) => sum + tokens, 0),
        results: verdicts.map((verdict, i) => stamped(verdict, { ...stamp, id: `${stamp.id}-${i}` })),
      };
    },
  };
}

function documentText(document: string | Record<string, unknown>, fields: string[], place: string): string {
  if (typeof document === 'string') return checked(document, place);
  const values = fields.filter((field) => Object.hasOwn(document, field)).map((field) => document[field]);
  return checked(values.join('\n'), `${place}.${fields.join('+')}`);
}

export function rerankJob(
  request: z.infer<typeof rerankRequest>,
  apiVersion: string,
): Job<z.infer<typeof rerankAnswer>> {
  const { query, documents, model = '', top_n, return_documents = model.startsWith('jina-') } = request;
  const fields = request.rank_fields?.length ? request.rank_fields : ['text'];
  const shared = checked(query, 'query');
  const texts = documents.map((document, i) => documentText(document, fields, `documents[${i}]`));
  const objects = documents.map((document) => (typeof document === 'string' ? { text: document } : document));
  return {
    options: {
      ...optionsOf(request),
      keepTokens: RANK_KEEP_TOKENS,
      ...(FOREIGN_MODEL.test(model) && { model: undefined }),
    },
    list: 'documents',
    items: texts.map((text) => [text]),
    shared,
    async run(session, stamp) {
      const ranked = await rank(session, query, texts);
      return {
        ...headOf(session, stamp, ranked),
        threshold: session.threshold,
        results: ranked.slice(0, top_n).map(({ index, score, paraphrase, tokens, warnings, evidence }) => {
          const document = return_documents ? objects[index] : undefined;
          return { index, relevance_score: score, document, paraphrase, tokens, warnings, evidence };
        }),
        usage: { total_tokens: stamp.tokens },
        meta: { api_version: { version: apiVersion } },
      };
    },
  };
}

export function matchJob(
  request: z.infer<typeof matchRequest>,
  { model, entries }: StoredCollection,
): Job<z.infer<typeof matchAnswer>> {
  if ((request.model ?? model) !== model) {
    throw new Problem('invalid_field', `model must be ${model}, which encoded this collection. Leave it out.`);
  }
  const text = checked(request.text, 'text');
  // Which entries will be read is not known until the model has run, so one of average length stands in for each.
  const meanLength = entries.reduce((sum, entry) => sum + entry.text.length, 0) / entries.length;
  const typical = entries.find((entry) => entry.text.length >= meanLength)?.text ?? text;
  return {
    options: { ...optionsOf(request), model },
    list: 'matches',
    items: Array(Math.min(confirmedFor(request.top_n), entries.length)).fill([text, typical]),
    shrink: 'Lower top_n, or shorten text.',
    async run(session, stamp) {
      const result = await match(session, entries, text, { topN: request.top_n });
      return { ...result, ...headOf(session, stamp, [result]) };
    },
  };
}

export function dedupeJob(request: z.infer<typeof dedupeRequest>): Job<z.infer<typeof dedupeAnswer>> {
  const { texts, threshold, strict } = request;
  return {
    options: dedupeSessionOptions(optionsOf(request)),
    list: 'texts',
    items: texts.map((text, i) => [checked(text, `texts[${i}]`)]),
    async run(session, stamp) {
      const duplicates = await dedupe(session, texts, { threshold, strict });
      return { ...headOf(session, stamp, [duplicates]), groups: duplicates.groups };
    },
  };
}
