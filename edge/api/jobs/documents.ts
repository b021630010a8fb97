// From whatever a rerank client sends as a document to the text that is ranked. No one document fails the rest.
import { acceptOnce } from '../../core/prepare.ts';
import { cleanText, MAX_CHARACTERS, TextTooLong } from '../../core/text/clean.ts';
import { type Memo, mapWithPauses, type Work } from '../../core/work.ts';
import { Problem } from '../problem.ts';

/** Where Cohere, LangChain and Haystack keep a document's text. */
export const TEXT_FIELDS = ['text', 'pageContent', 'page_content', 'content'];

/** NFKC writes one character as at most 18, so this many always fit. It is still more than a model reads. */
const SURELY_FITS = Math.floor(MAX_CHARACTERS / 18);

export interface Document {
  index: number;
  /** Empty for a document that has none. */
  text: string;
  isCut: boolean;
  /** What `return_documents` gives back. */
  asObject: Record<string, unknown>;
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The lines of a string, a number, a boolean or a list of those. Anything else has none. */
const linesOf = (value: unknown): string[] =>
  [value].flat().flatMap((one) => (typeof one === 'object' ? [] : String(one)));

/** Undefined for an object that has none of the fields. */
function textOf(document: unknown, chosen: readonly string[]): string | undefined {
  if (!isObject(document)) return linesOf(document).join('\n');
  const has = (field: string): boolean => Object.hasOwn(document, field);
  const fields = chosen.length > 0 ? [...new Set(chosen)].filter(has) : TEXT_FIELDS.filter(has).slice(0, 1);
  return fields.length > 0 ? fields.flatMap((field) => linesOf(document[field])).join('\n') : undefined;
}

function readable(whole: string, memo: Memo): Pick<Document, 'text' | 'isCut'> {
  try {
    acceptOnce(memo, whole, 'document');
    return { text: whole, isCut: false };
  } catch (error) {
    // The only other text that is refused is a blank one.
    if (!(error instanceof TextTooLong)) return { text: '', isCut: false };
    return { text: cleanText(whole.trimStart().slice(0, SURELY_FITS)), isCut: true };
  }
}

/** A field that no document has is a mistake in the request, and is refused. */
export function readDocuments(sent: readonly unknown[], fields: readonly string[], work: Work): Promise<Document[]> {
  const texts = sent.map((document) => textOf(document, fields));
  if (texts.length > 0 && texts.every((text) => text === undefined)) {
    const cause = `documents[0].${fields.join('+') || 'text'} is missing, as it is from every document`;
    throw new Problem('invalid_field', `${cause}. Name the fields that hold their text in rank_fields.`);
  }
  return mapWithPauses(work, sent, (document, index) => {
    const whole = texts[index] ?? '';
    return { index, ...readable(whole, work.memo), asObject: isObject(document) ? document : { text: whole } };
  });
}
