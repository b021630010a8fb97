import { expect, onTestFinished, test } from 'vitest';
import { Problem } from '../../../../edge/api/problem.ts';
import { startOrigin } from '../../../../edge/origin/server.ts';
import { browserWith, hasChromium, inChromium } from '../../browser/visit.ts';
import { inProcess } from '../in-process.ts';

const visit = browserWith();

test('the reference gives the limits that are in force', async () => {
  const { body } = await inProcess({ routing: { maxTokens: 3000, maxRerankTokens: 9000 } }).send('/docs');
  expect(body).toContain('may have 3,000 tokens, and a rerank request 9,000.');
});

test('it opens on a server whose settings are not valid, since that refusal points to it', async () => {
  const { send, deployment } = inProcess();
  deployment.settings = () => {
    throw new Problem('misconfigured', 'A setting is wrong.');
  };
  const { type } = (await send('/health')).body;
  expect((await send('/docs')).body).toContain(`id="${type.split('#')[1]}"`);
});

test.skipIf(!hasChromium)(inChromium('it fits a phone, sends a request, and asks no other host'), async () => {
  const { url, drain } = await startOrigin({ host: '127.0.0.1', port: 0, device: 'cpu', threads: 1, log() {} });
  onTestFinished(drain);
  const { page, expectOnly } = await visit(`${url}/docs`, { viewport: { width: 360, height: 740 } });
  await page.locator('rapi-doc summary', { hasText: '/v1/paraphrase/batch' }).first().click();
  await page.waitForTimeout(3000);
  await page.getByRole('button', { name: /^try/i }).first().click();
  await page.getByText('"served_by": "origin"').first().waitFor();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  expectOnly(url);
});
