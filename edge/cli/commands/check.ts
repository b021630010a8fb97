import { acceptText } from '../../core/text/clean.ts';
import type { Evidence, Verdict } from '../../core/types.ts';
import { printJson, printLines } from '../terminal/streams.ts';
import { alignColumns, figure, printable, warningLine } from '../terminal/text.ts';
import { type GlobalFlags, openScorer } from './scorer.ts';

function termLines({ glossary }: Evidence): string[] {
  if (!glossary) return [];
  const rows = glossary.map(({ term, text_a = '-', text_b = '-' }) => [term, text_a, text_b].map(printable));
  return ['', ...alignColumns([['Glossary term', 'In A', 'In B'], ...rows])];
}

function nameLines({ names }: Evidence): string[] {
  if (!names) return [];
  const rows = names.map(({ title, text_a, text_b, weight }) => [
    ...[title, text_a, text_b].map(printable),
    figure(weight),
  ]);
  return ['', ...alignColumns([['One article', 'In A', 'In B', 'Weight'], ...rows])];
}

function unmatchedLines({ unmatched }: Evidence): string[] {
  if (!unmatched) return [];
  const listed = (words: string[]): string => printable(words.join(', ')) || '-';
  return [
    '',
    ...alignColumns([
      ['Unmatched in A', listed(unmatched.text_a)],
      ['Unmatched in B', listed(unmatched.text_b)],
    ]),
  ];
}

function evidenceLines({ text_score, knowledge_score, gate, raw_score, verifier, outlines }: Evidence): string[] {
  const scores = [
    ['From the texts alone', figure(text_score)],
    ['With knowledge', figure(knowledge_score)],
    ['Gate on knowledge', figure(gate)],
    ['Mixed, before verifying', figure(raw_score)],
    ...(verifier
      ? [
          ...(verifier.same === undefined ? [] : [['The same, by the verifier', figure(verifier.same)]]),
          ['A implies B', figure(verifier.a_implies_b)],
          ['B implies A', figure(verifier.b_implies_a)],
          ['Contradiction', figure(verifier.contradiction)],
        ]
      : [['Verifier', 'did not run']]),
  ];
  const sources = outlines.map(({ title, attention, bm25, source = '', url = source }) => [
    printable(title),
    figure(attention),
    bm25.toFixed(1),
    printable(url),
  ]);
  const table =
    sources.length > 0 ? alignColumns([['Outline', 'Attention', 'BM25'], ...sources]) : ['No outline was found.'];
  return ['', ...alignColumns(scores), '', ...table];
}

function verdictLines({ paraphrase, score, threshold, warnings, evidence }: Verdict): string[] {
  return [
    `${paraphrase ? 'Paraphrase' : 'Not a paraphrase'} (score ${figure(score)}, threshold ${Number(figure(threshold))})`,
    ...warnings.map(warningLine),
    ...(evidence
      ? [...unmatchedLines(evidence), ...evidenceLines(evidence), ...termLines(evidence), ...nameLines(evidence)]
      : []),
  ];
}

export async function check(a: string, b: string, flags: GlobalFlags & { json?: boolean }): Promise<void> {
  acceptText(a, 'text_a');
  acceptText(b, 'text_b');
  const verdict = await (await openScorer(flags)).check(a, b);
  await (flags.json ? printJson(verdict) : printLines(verdictLines(verdict)));
}
