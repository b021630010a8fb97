import { fileURLToPath } from 'node:url';
import { seededRandom, shuffled } from '../../../edge/core/random.ts';
import type { IntentText } from '../../../training/data/intents.ts';
import { textKey } from '../../../training/data/keys.ts';
import { loadBankingTexts } from '../../../training/data/sets.ts';
import { readRows } from '../../../training/data/table.ts';

const LEFT_OUT_SHARE = 0.25;
const HELP_DESK = fileURLToPath(new URL('../../../training/data/written/intents.tsv', import.meta.url));

/** Queries whose intent the list has, and those whose intent was left out of it. */
export interface Queries {
  listed: IntentText[];
  leftOut: IntentText[];
}

/** No text is in two of these. */
export interface Task {
  list: IntentText[];
  validation: Queries;
  test: Queries;
}

function taskOf(known: IntentText[], test: IntentText[], listSize: number, queries: number): Task {
  const random = seededRandom(1);
  const intents = shuffled([...new Set(known.map(({ intent }) => intent))], random);
  const leftOut = new Set(intents.slice(0, Math.round(LEFT_OUT_SHARE * intents.length)));
  const seen = new Set<string>();
  function draw(texts: IntentText[], isLeftOut: boolean, count: number): IntentText[] {
    const drawn: IntentText[] = [];
    for (const one of shuffled(texts, random)) {
      if (drawn.length === count || leftOut.has(one.intent) !== isLeftOut || seen.has(textKey(one.text))) continue;
      seen.add(textKey(one.text));
      drawn.push(one);
    }
    return drawn;
  }
  const from = (texts: IntentText[]): Queries => ({
    listed: draw(texts, false, queries),
    leftOut: draw(texts, true, queries),
  });
  return { list: draw(known, false, listSize), validation: from(known), test: from(test) };
}

/** The list and the validation queries are of Banking77's training split, and the test queries of its test split. */
export async function bankingTask(queries: number): Promise<Task> {
  return taskOf(await loadBankingTexts('train'), await loadBankingTexts('test'), 3000, queries);
}

/** The project's own model-labelled messages, about five for each intent: the set to tune on. */
export async function helpDeskTask(queries: number): Promise<Task> {
  const texts = await readRows(HELP_DESK, { columns: 3, header: true }, ([text, intent]) => ({ text, intent }));
  return taskOf(texts, texts, 360, Math.min(queries, 120));
}
