// An FAQ that the visitor edits. It is fitted on the device, since a server answers only those in its bundle.
import { computed, effect, signal } from '@preact/signals';
import { readFaq } from '../../tables/faq.ts';
import type { Faq, FaqEntry, FaqMatch, Knowing } from '../library.ts';
import { device } from './device.ts';
import { readingFailure } from './parts.ts';

const TYPING_PAUSE_MS = 400;

export const table = signal(`question,answer
Where is my order?,Follow the tracking link in your email.
My parcel has not arrived,Follow the tracking link in your email.
How do I return an item?,Print a label under Returns.
Can I get a refund?,Print a label under Returns.
Do you ship abroad?,We ship to most countries.
How do I turn on order alerts?,Tick Alerts in your profile.
`);
export const message = signal('parcel still not here');

/** While a match is under way, the one before it stays in view. */
export const outcome = signal<{ isPending?: boolean; result?: FaqMatch; error?: string }>({});

const local = computed(() => (device.value.state === 'ready' ? device.value.knowing : undefined));

async function entriesOf(text: string): Promise<FaqEntry[]> {
  const bytes = new TextEncoder().encode(text);
  async function* chunks(): AsyncGenerator<Uint8Array> {
    yield bytes;
  }
  const source = { name: 'The FAQ', size: bytes.length, chunks: chunks(), tell: () => undefined };
  const entries: FaqEntry[] = [];
  for await (const { item, line, problem } of (await readFaq(source, { encoding: 'utf-8' })).rows) {
    if (!item) throw new Error(`Line ${line}: ${problem}`);
    entries.push(item);
  }
  if (entries.length === 0) throw new Error('The FAQ has no rows below its header.');
  return entries;
}

let fitted: { knowing: Knowing; text: string; faq: Promise<Faq> } | undefined;

async function ask(knowing: Knowing, text: string, asked: string): Promise<typeof outcome.value> {
  if (fitted?.knowing !== knowing || fitted.text !== text) {
    fitted = { knowing, text, faq: entriesOf(text).then((entries) => knowing.faq(entries)) };
  }
  try {
    const faq = await fitted.faq;
    return asked.trim() === '' ? {} : { result: await faq.match(asked) };
  } catch (error) {
    fitted = undefined;
    return {
      error: readingFailure(error as Error).replace(
        /Name the right one with --.*/,
        'Head them "question" and "answer".',
      ),
    };
  }
}

/** Whether the visitor has opened the panel. Until then the model is left to the checks. */
export const isOpen = signal(false);

export function watchFaq(): void {
  effect(() => {
    const [knowing, text, asked] = [local.value, table.value, message.value];
    outcome.value = knowing && isOpen.value ? { isPending: true, result: outcome.peek().result } : {};
    if (!(knowing && isOpen.value)) return;
    let isCurrent = true;
    const timer = setTimeout(async () => {
      const found = await ask(knowing, text, asked);
      if (isCurrent) outcome.value = found;
    }, TYPING_PAUSE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  });
}
