// Whether a message asks for the opposite of an intent. Most messages of an intent do not mean the same as any of its
// wordings, so the verifier's "not the same" counts here only beside a contradiction.
import type { Session, Verdict, Warning } from '../../types.ts';
import type { Reading } from './classifier.ts';
import { logitOf, WEIGHTS } from './odds.ts';

/** How many of an intent's wordings must all contradict a message. Only the first is read when it does not. */
export const WITNESSES = 3;
const DOUBTED = 0.5;
/** "I can't log in" contradicts "How do I log in?" too, but the verifier is far from sure that they differ. */
const REVERSED = { contradiction: 0.8, same: 0.15 };

/** What an intent's odds are multiplied by when the message is one of its wordings, and when the verifier doubts it. */
const LISTED = 1e6;
const DOUBT = 0.4;
/** The opposite of an entry is seldom some third entry, so "none" gets this share of a reversed intent's odds. */
const TO_NONE = 0.1;
/** What is left of them, against those of "none". It is still a good suggestion. */
const LEFT = 0.05;

interface Hearing {
  finding: 'agreed' | 'doubted' | 'reversed';
  /** Of the nearest wording. */
  verdict: Verdict;
}

/** To the verifier, order 1041 contradicts order 2210. */
const withOneNumber = (text: string): string => text.replace(/\d+/g, '2');

const contradictionOf = ({ evidence }: Verdict): number => evidence?.verifier?.contradiction ?? 0;
const contradicts = (verdict: Verdict): boolean => contradictionOf(verdict) >= DOUBTED;

const reverses = (verdict: Verdict): boolean =>
  contradictionOf(verdict) > REVERSED.contradiction &&
  (verdict.evidence?.verifier?.same ?? verdict.score) < REVERSED.same;

const segmenter = new Intl.Segmenter('en', { granularity: 'word' });

/** A wording with only the words that another has too. */
function frameOf(wording: string, other: string): string {
  const [own, others] = [wording, other].map((text) =>
    Array.from(segmenter.segment(text.toLowerCase()), ({ segment }) => segment),
  );
  const shared = new Set(others);
  return own.filter((word) => shared.has(word)).join('');
}

/** `wordings` are one intent's, the nearest first. The session must explain. */
async function hear(session: Session, message: string, wordings: readonly string[]): Promise<Hearing> {
  const check = async (a: string, b: string): Promise<Verdict> =>
    (await session.checkMany([{ text_a: withOneNumber(a), text_b: withOneNumber(b) }]))[0];
  const verdicts: Verdict[] = [];
  const found = (finding: Hearing['finding']): Hearing => ({ finding, verdict: verdicts[0] });
  for (const wording of wordings.slice(0, WITNESSES)) {
    verdicts.push(await check(message, wording));
    if (!contradicts(verdicts[verdicts.length - 1])) return found('agreed');
  }
  if (!verdicts.some(reverses)) return found('doubted');
  // An intent that holds "My coat is late" and "My lamp is late" has a slot, so only what they share can be reversed.
  const [first, second] = wordings;
  if (second === undefined || !contradicts(await check(first, second))) return found('reversed');
  const frame = frameOf(first, second);
  return found(/\p{L}/u.test(frame) && contradicts(await check(message, frame)) ? 'reversed' : 'agreed');
}

/** Each candidate's probability. The verifier reads the leader, and then any that takes its place and reaches `least`. */
export async function weigh(
  session: Session,
  message: string,
  { candidates, none }: Reading,
  least: number,
): Promise<{ confidences: number[]; warnings: Warning[] }> {
  const odds = candidates.map(
    ({ signals, isListed }) => Math.exp(logitOf(WEIGHTS.intent, signals)) * (isListed ? LISTED : 1),
  );
  let against = Math.exp(logitOf(WEIGHTS.none, none));
  const leader = (): number => odds.indexOf(Math.max(...odds));
  const share = (own: number): number => own / odds.reduce((sum, one) => sum + one, against);
  const heard = new Map<number, Warning[]>();
  do {
    const at = leader();
    const { finding, verdict } = await hear(session, message, candidates[at].texts);
    heard.set(at, verdict.warnings);
    if (finding === 'doubted') odds[at] *= DOUBT;
    if (finding === 'reversed') {
      against += TO_NONE * odds[at];
      odds[at] = Math.min(DOUBT * odds[at], LEFT * against);
    }
  } while (!heard.has(leader()) && share(odds[leader()]) >= least);
  return { confidences: odds.map(share), warnings: [...heard.values()].flat() };
}
