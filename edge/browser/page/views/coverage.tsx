// The two texts, with what the model did not read struck out.
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { coverageOf, type Stretch } from '../coverage.ts';
import { type Finding, mayHideDifference } from '../finding.ts';
import { Part } from './controls.tsx';

/** Of a long stretch, this many characters are shown from each end. */
const ENDS_SHOWN = 90;

function shortened(text: string): string {
  const characters = [...text];
  if (characters.length <= 3 * ENDS_SHOWN) return text;
  return `${characters.slice(0, ENDS_SHOWN).join('')} […] ${characters.slice(-ENDS_SHOWN).join('')}`;
}

const Stretches = ({ stretches }: { stretches: Stretch[] }): VNode => (
  <dd dir="auto">
    {stretches.map(({ text, isRead }, index) => (isRead ? shortened(text) : <s key={index}>{shortened(text)}</s>))}
  </dd>
);

export function Coverage({ finding }: { finding: Finding }): VNode | null {
  const [a, b] = useMemo(() => coverageOf(finding), [finding]);
  if ([...a, ...b].every(({ text, isRead }) => isRead || !/[\p{L}\p{N}]/u.test(text))) return null;
  const hint = mayHideDifference(finding.verdict, finding.model)
    ? 'what is struck out was left out, give or take some words'
    : 'what is struck out was set aside: both texts share it, or it only dresses the message';
  return (
    <Part title="What was read" hint={hint}>
      <dl class="marked coverage">
        <dt>A</dt>
        <Stretches stretches={a} />
        <dt>B</dt>
        <Stretches stretches={b} />
      </dl>
    </Part>
  );
}
