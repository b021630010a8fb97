import type { Session, SessionOptions, Warning } from '../types.ts';
import { dot } from '../vectors.ts';
import { candidatesIn } from './candidates.ts';
import { type DedupeOptions, type DistinctText, type DuplicateSearch, startSearch } from './duplicate-search.ts';
import { exactIndex } from './neighbours.ts';
import { searchEachSpace } from './spaces.ts';

/** How many kept texts each search offers. */
const CANDIDATES = 8;
/** After this many checks a text tries no further group, so that it costs about as much in a big file as in a small. */
const MAX_CHECKS = 4;
/** How many of a group's duplicates must agree with a newcomer. The bound keeps a huge group from costing its square. */
const MAX_CONSULTED = 16;

export interface DuplicateGroup {
  /** The index of the group's first text. */
  keep: number;
  /** The later texts, each with its score against the kept one. */
  duplicates: { index: number; score: number }[];
}

export interface Duplicates {
  groups: DuplicateGroup[];
  warnings: Warning[];
}

interface Member extends DistinctText {
  /** Against the first member of its cluster. */
  score: number;
}

/**
 * The options of a session for {@link dedupe}: strict unless told otherwise, with room to encode each text once.
 * `maxTokens` bounds that room (1.5 KB a token); past it, a text that has been forgotten is encoded again.
 */
export function dedupeSessionOptions(options: SessionOptions = {}, maxTokens = 200_000): SessionOptions {
  return { keepTokens: maxTokens, ...options, strict: options.strict ?? true, explain: false };
}

function groupOf(cluster: Member[]): DuplicateGroup {
  const [{ index: keep }, ...duplicates] = cluster
    .flatMap(({ indices, score }) => indices.map((index) => ({ index, score })))
    .sort((a, b) => a.index - b.index);
  return { keep, duplicates };
}

/** The members that must accept a newcomer. The least like it come first, so that a refusal takes one check. */
function membersToConsult([first, ...others]: Member[], { vector }: DistinctText): Member[] {
  const farthestFirst = (members: Member[]): Member[] =>
    members
      .map((member) => ({ member, cosine: dot(member.vector, vector) }))
      .sort((a, b) => a.cosine - b.cosine)
      .map(({ member }) => member);
  return farthestFirst([first, ...farthestFirst(others).slice(0, MAX_CONSULTED)]);
}

/** Puts a newcomer in the first of these clusters that accepts it, and says whether one did. */
async function join(search: DuplicateSearch, clusters: Member[][], newcomer: DistinctText): Promise<boolean> {
  let checks = 0;
  for (const cluster of clusters) {
    if (checks >= MAX_CHECKS) break;
    const consulted = membersToConsult(cluster, newcomer);
    if (await search.differs(newcomer, consulted)) continue;
    const scores: number[] = [];
    for (const member of consulted) {
      checks++;
      const score = await search.confirm(member, newcomer);
      if (score === undefined) break;
      scores.push(score);
    }
    if (scores.length < consulted.length) continue;
    cluster.push({ ...newcomer, score: scores[consulted.indexOf(cluster[0])] });
    return true;
  }
  return false;
}

async function dedupeByOneModel(
  session: Session,
  texts: readonly string[],
  options: DedupeOptions,
): Promise<Duplicates> {
  const search = await startSearch(session, texts, options);
  const candidates = candidatesIn(options.index ?? exactIndex(), CANDIDATES);
  const clusters: Member[][] = [];
  for await (const entry of search.entries()) {
    const near = candidates.find(entry).map((id) => clusters[id]);
    if (await join(search, near, entry)) continue;
    candidates.add(clusters.length, entry);
    clusters.push([{ ...entry, score: 1 }]);
  }
  return { groups: clusters.map(groupOf).filter((group) => group.duplicates.length > 0), warnings: search.warnings() };
}

/**
 * Groups texts that mean the same. A text joins the nearest earlier group whose members agree with it, so A~B and
 * B~C do not put A with C. Make the session with {@link dedupeSessionOptions}.
 */
export async function dedupe(
  session: Session,
  texts: readonly string[],
  options: DedupeOptions = {},
): Promise<Duplicates> {
  const { parts, warnings } = await searchEachSpace(dedupeByOneModel, session, texts, options);
  const groups = parts.flatMap(({ found, places }) =>
    found.groups.map(({ keep, duplicates }) => ({
      keep: places[keep],
      duplicates: duplicates.map(({ index, score }) => ({ index: places[index], score })),
    })),
  );
  return { groups: groups.sort((a, b) => a.keep - b.keep), warnings };
}
