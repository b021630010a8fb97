import { callersWords, type Linked, type Reader } from './prepare.ts';
import type { Evidence, GlossaryEvidence, NameEvidence } from './types.ts';

/** The model saw the pair in canonical order, with its emoji named and each thing under one name. */
export function inCallersTerms(
  evidence: Evidence,
  { swapped, raw, glossed: [a, b], links }: Linked,
  reader: Reader,
): Evidence {
  const { verifier, unmatched } = evidence;
  const glossary = Array.from(
    new Set([...a.uses.keys(), ...b.uses.keys()]),
    (term): GlossaryEvidence => ({
      term: term.term,
      ...(a.uses.has(term) && { text_a: a.uses.get(term) }),
      ...(b.uses.has(term) && { text_b: b.uses.get(term) }),
    }),
  );
  const names = links.map(({ outline: { title, url }, names, weight }): NameEvidence => {
    const [text_a, text_b] = swapped ? names.toReversed() : names;
    return { title, ...(url && { url }), text_a, text_b, weight };
  });
  return {
    ...evidence,
    ...(verifier &&
      swapped && {
        verifier: { ...verifier, a_implies_b: verifier.b_implies_a, b_implies_a: verifier.a_implies_b },
      }),
    ...(unmatched && {
      unmatched: {
        text_a: callersWords(reader, raw.text_a, swapped ? unmatched.text_b : unmatched.text_a),
        text_b: callersWords(reader, raw.text_b, swapped ? unmatched.text_a : unmatched.text_b),
      },
    }),
    ...(glossary.length > 0 && { glossary }),
    ...(names.length > 0 && { names }),
  };
}
