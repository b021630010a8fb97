// Why a model answered as it did.
import type { ComponentChildren, VNode } from 'preact';
import { cleanText } from '../../../core/text/clean.ts';
import type { Evidence, OutlineEvidence, Pair } from '../../../core/types.ts';
import type { Finding } from '../finding.ts';
import { Part } from './controls.tsx';

/** A longer text is shown as its unmatched words alone. */
const MAX_SHOWN = 300;

/** A word, apart from the punctuation around it. */
const WORD = /([^\p{P} ](?:[^ ]*[^\p{P} ])?)/u;

function Share({ label, value, tone }: { label: ComponentChildren; value: number; tone?: 'against' }): VNode {
  return (
    <li class="share">
      <span class="label">{label}</span>
      <span class={`bar ${tone ?? ''}`} aria-hidden="true">
        <span style={{ width: `${value * 100}%` }} />
      </span>
      <span class="number">{value.toFixed(2)}</span>
    </li>
  );
}

function Marked({ text, words }: { text: string; words: string[] }): VNode {
  const pieces = text.length > MAX_SHOWN ? [] : cleanText(text).split(WORD);
  // A glossary replaces an alias with its term, which the text as typed does not hold.
  const isWhole = pieces.length > 0 && words.every((word) => pieces.includes(word));
  const shown = isWhole ? pieces : words.flatMap((word) => [word, ' ']);
  return (
    <dd dir="auto">
      {shown.length === 0 && 'None.'}
      {shown.map((piece, index) => (words.includes(piece) ? <mark key={index}>{piece}</mark> : piece))}
    </dd>
  );
}

function Unmatched({ pair, unmatched }: { pair: Pair; unmatched: Evidence['unmatched'] }): VNode {
  if (!unmatched) {
    return (
      <Part title="Unmatched words">
        <p class="quiet words">This model reads the two texts as one, so it matches no single words.</p>
      </Part>
    );
  }
  const none = unmatched.text_a.length + unmatched.text_b.length === 0;
  return (
    <Part title="Unmatched words" hint={none ? 'none' : 'with no counterpart'}>
      <dl class="marked words">
        <dt>A</dt>
        <Marked text={pair.text_a} words={unmatched.text_a} />
        <dt>B</dt>
        <Marked text={pair.text_b} words={unmatched.text_b} />
      </dl>
    </Part>
  );
}

function OutlineTitle({
  outline: { title, url, text, source },
}: {
  outline: Omit<OutlineEvidence, 'bm25' | 'attention'>;
}): VNode {
  // A pack's addresses are its owner's text, and a `javascript:` one must not become a link.
  if (url && /^https?:\/\//i.test(url)) {
    return (
      <a href={url} title={text} target="_blank" rel="noreferrer">
        {title}
      </a>
    );
  }
  return (
    <span title={text}>
      {title} {source && <small>glossary</small>}
    </span>
  );
}

function Verifier({ verifier }: Pick<Evidence, 'verifier'>): VNode {
  return (
    <Part title="Verifier">
      {verifier ? (
        <ul>
          {verifier.same !== undefined && <Share label="They mean the same" value={verifier.same} />}
          <Share label="A implies B" value={verifier.a_implies_b} />
          <Share label="B implies A" value={verifier.b_implies_a} />
          <Share label="They contradict" value={verifier.contradiction} tone="against" />
        </ul>
      ) : (
        <p class="quiet">It did not run: it is off, or the texts plainly differ.</p>
      )}
    </Part>
  );
}

function Outlines({ outlines }: Pick<Evidence, 'outlines'>): VNode {
  return (
    <Part title="Outlines" hint="and the attention each got">
      {outlines.length === 0 && <p class="quiet">The search found none.</p>}
      <ul class="outlines">
        {outlines.map((outline, rank) => (
          <Share key={rank} label={<OutlineTitle outline={outline} />} value={outline.attention} />
        ))}
      </ul>
    </Part>
  );
}

function Names({ names = [] }: Pick<Evidence, 'names'>): VNode {
  return (
    <Part title="Other names" hint="and how surely both mean the article">
      <ul class="outlines names">
        {names.map((name) => (
          <Share
            key={name.text_a}
            label={
              <>
                <OutlineTitle outline={name} />{' '}
                <small dir="auto">
                  {name.text_a} = {name.text_b}
                </small>
              </>
            }
            value={name.weight}
          />
        ))}
      </ul>
    </Part>
  );
}

/** The last step of a check that had a say. */
function decider({ equal, conflict, verdict }: Finding, { verifier, glossary = [] }: Evidence): string {
  if (verdict.warnings.includes('literal_mismatch')) return 'Strict decided, whatever the models say below.';
  if (equal) return 'What the texts say is equal, so no model decided.';
  if (conflict) return 'The texts differ in an emoji that carries meaning, or in who speaks.';
  if (glossary.some(({ text_a }) => !text_a) && glossary.some(({ text_b }) => !text_b)) {
    return 'Each text uses a term of the glossary that the other lacks.';
  }
  return verifier
    ? 'The verifier read the two texts together, and had the last word.'
    : 'The first stage decided alone, by comparing the words.';
}

/** What weighed most comes first. */
export function EvidenceView({ finding, evidence }: { finding: Finding; evidence: Evidence }): VNode {
  const { verifier, glossary, names } = evidence;
  // A model of many languages retrieves none.
  const hasOutlines = finding.model.languages.length === 1;
  return (
    <div class="evidence">
      <p class="decider">
        {decider(finding, evidence)}{' '}
        {glossary && <small>From the glossary: {glossary.map(({ term }) => term).join(', ')}</small>}
      </p>
      {names && <Names names={names} />}
      {verifier && <Verifier verifier={verifier} />}
      <Unmatched pair={finding.pair} unmatched={evidence.unmatched} />
      {hasOutlines && (
        <>
          <Part title="Gate" hint="how much say the outlines have">
            <ul>
              <Share label="Gate" value={evidence.gate} />
              <Share label="Score from the texts alone" value={evidence.text_score} />
              <Share label="Score with the outlines" value={evidence.knowledge_score} />
            </ul>
          </Part>
          <Outlines outlines={evidence.outlines} />
        </>
      )}
      {!verifier && <Verifier />}
    </div>
  );
}
