// An encyclopedia's first sentence names its subject and then defines it.

export interface Opening {
  /** Up to the verb, with its asides. */
  subject: string;
  verb: string;
  /** The rest of the sentence, without asides. */
  definition: string;
}

const LONGEST_SENTENCE = 900;
const ASIDE = /\s*\([^()]*\)/g;
const VERB =
  /(?<!\b(?:which|that|it|they)) (?:is|are|was|were|means|refers? to|describes|occurs|happens|consists|involves|comprises?|includes?|measures|develops|stands for|contains?|has|have|can|may) /;
export const SENTENCE_END = /(?<=(?:[a-z0-9)"”]{2}|[A-Z]{2})[.?!])\s+(?=[A-Z])|\n/;

export const withoutAsides = (text: string): string => text.replace(ASIDE, '').replace(ASIDE, '');

/** The same length, with nothing to find between brackets. */
function masked(text: string): string {
  const blank = (aside: string): string => '_'.repeat(aside.length);
  return text.replace(/\([^()]*\)/g, blank).replace(/\([^()]*\)/g, blank);
}

export function openingOf(lead: string): Opening | undefined {
  const start = lead.slice(0, LONGEST_SENTENCE);
  const [sentence] = masked(start).split(SENTENCE_END, 1);
  const verb = VERB.exec(sentence);
  if (!verb) return undefined;
  const definition = withoutAsides(start.slice(verb.index + verb[0].length, sentence.length));
  return { subject: start.slice(0, verb.index), verb: verb[0].trim(), definition: definition.replace(/\.\s*$/, '') };
}
