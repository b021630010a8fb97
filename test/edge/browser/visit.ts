import { afterAll, expect, onTestFinished } from 'vitest';
import { findChromium, launchChromium, NO_CHROMIUM } from '../../../build/playground/chromium.ts';

/** A software GPU takes seconds for a pair, and many times that on a busy machine. */
export const PATIENCE_MS = 1_200_000;

export const hasChromium = findChromium() !== undefined;
export const inChromium = (name) => (hasChromium ? name : `${name} (${NO_CHROMIUM})`);

/** Gives the function that opens a page, each in a new profile. Call it at the top level. */
export function browserWith(args = []) {
  let launching = null;
  afterAll(async () => (await launching)?.close());
  return async (url, { before, ...options } = {}) => {
    launching ??= launchChromium(args);
    const context = await (await launching).newContext({ reducedMotion: 'reduce', ...options });
    onTestFinished(() => context.close());
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    const [requests, logs, faults] = [[], [], []];
    context.on('request', (request) => requests.push(request));
    page.on('console', (message) => logs.push(message.text()));
    page.on('pageerror', (error) => faults.push(error));
    await before?.(page);
    await page.goto(url);
    /** Nothing threw, broke the content policy, or went to a host other than these. */
    function expectOnly(...origins) {
      expect([...faults, ...logs.filter((line) => /Content.Security.Policy/.test(line))]).toEqual([]);
      expect(new Set(requests.map((request) => new URL(request.url()).origin))).toEqual(new Set(origins));
    }
    return { page, requests, logs, expectOnly };
  };
}

/** Waits until every card has its answer, and reads the first. Stops at once when the page shows an error. */
export async function verdictOn(page) {
  await page.locator('.cards:not(:has([aria-busy="true"])) .answer, .error').first().waitFor();
  expect(await page.locator('.error').allTextContents()).toEqual([]);
  const card = page.getByRole('article').first();
  const [headline, score] = await card.locator('.verdict > :not(.unseen)').allTextContents();
  return { card, headline, score: Number(score?.replace('score', '')) };
}

export async function check(page, { text_a, text_b }) {
  await page.getByLabel('Text A').fill(text_a);
  await page.getByLabel('Text B').fill(text_b);
  await page.getByRole('button', { name: 'Check' }).click();
  return verdictOn(page);
}

/** Drops a file on the page, as from a file manager. */
export async function drop(page, name, content) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], name));
      return transfer;
    },
    [name, [...Buffer.from(content)]],
  );
  await page.getByText('Drop a CSV').dispatchEvent('drop', { dataTransfer });
}

export async function download(page, button = 'Download the results') {
  const [saved] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: button }).click(),
  ]);
  const bytes = Buffer.concat(await (await saved.createReadStream()).toArray());
  return { name: saved.suggestedFilename(), bytes, text: bytes.toString() };
}
