import { parse } from 'csv-parse/sync';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { makeKey } from '../../../build/keys/key-file.ts';
import { startWorkers } from '../../../build/local/workerd.ts';
import { modelFor } from '../../../edge/core/models/language.ts';
import { startOrigin } from '../../../edge/origin/server.ts';
import { call, REVERSED, SAME } from '../api/http.ts';
import { read, workbook } from '../tables/files.ts';
import { browserWith, check, download, drop, hasChromium, inChromium, PATIENCE_MS, verdictOn } from './visit.ts';

const visit = browserWith();
const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>';

const { url, stop } = await startWorkers();
afterAll(stop);
const { models } = (await call(url, '/v1/models')).body;

const idsOf = (language) => models.filter((model) => model.language === language).map(({ id }) => id);
const rowsOf = ({ text }, delimiter = ',') => parse(text, { bom: true, columns: true, delimiter });

describe.skipIf(!hasChromium)(inChromium('the playground on the server'), { timeout: PATIENCE_MS }, () => {
  test("shows each model's verdict and evidence as the API gives them, all by keyboard", async () => {
    const { page, expectOnly } = await visit(url);
    const pair = { text_a: 'Sort the list with quicksort.', text_b: 'Sort the list before lunch.' };
    await page.getByLabel('Text A').focus();
    for (const text of Object.values(pair)) {
      await page.keyboard.press('Control+A');
      await page.keyboard.insertText(text);
      await page.keyboard.press('Tab');
    }
    for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    const { card, headline, score } = await verdictOn(page);
    const { body } = await call(url, '/v1/paraphrase', { ...pair, explain: true });
    const { unmatched, outlines, gate } = body.evidence;

    expect(await page.locator('article h3').allTextContents()).toEqual(idsOf('en'));
    expect([headline, score]).toEqual(['Different meaning', Number(body.score.toFixed(2))]);
    expect(await card.locator('mark').allTextContents()).toEqual([...unmatched.text_a, ...unmatched.text_b]);
    expect(unmatched.text_b).toContain('lunch');
    expect(await card.locator('.outlines li').allTextContents()).toEqual(
      outlines.map(({ title, attention }) => title + attention.toFixed(2)),
    );
    expect(await card.getByRole('listitem').allTextContents()).toContain(`Gate${gate.toFixed(2)}`);

    for (const key of ['Tab', 'Home']) await page.keyboard.press(key);
    expect((await verdictOn(page)).headline).toBe('Same meaning');
    expect(await page.getByRole('figure', { name: 'curl' }).textContent()).toContain('"threshold": 0,');
    for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
    expect((await verdictOn(page)).headline).toBe('Different meaning');
    expectOnly(url);
  });

  test('gives the examples their verdicts, and is honest about Chinese, on a phone', async () => {
    const { page } = await visit(url, { viewport: { width: 320, height: 640 }, hasTouch: true });
    async function example(name) {
      await page.getByRole('button', { name }).tap();
      const verdict = await verdictOn(page);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
      return verdict;
    }
    expect((await example('Jargon')).headline).toBe('Same meaning');
    expect((await example('A rewording')).headline).toBe('Same meaning');
    expect((await example('A reversal')).headline).toBe('Different meaning');
    const { card, headline } = await example('Chinese');
    if (idsOf('zh').length > 0)
      expect([await card.getAttribute('aria-label'), headline]).toEqual([
        modelFor(models, ['密码']).id,
        'Same meaning',
      ]);
    else
      expect([headline, await card.textContent()]).toEqual([
        'Cannot tell',
        expect.stringContaining('looks like Chinese'),
      ]);
  });

  test('has a reference that fits a phone, and gives the limit on tokens', async () => {
    const { page, expectOnly } = await visit(`${url}/docs`, { viewport: { width: 320, height: 640 } });
    await page.getByText('A request may have 2,000 tokens').waitFor();
    await page.locator('rapi-doc summary', { hasText: '/v1/paraphrase' }).first().click();
    await page.getByText('text_a').filter({ visible: true }).first().waitFor();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
    expectOnly(url);
  });

  test('shows markup in a text, a title or a file as text', async () => {
    const withTitle = (page) =>
      page.route('**/v1/paraphrase', async (route) => {
        const json = await (await route.fetch({ timeout: 0 })).json();
        Object.assign(json.evidence.outlines[0], { title: MARKUP, url: 'javascript:alert(1)' });
        await route.fulfill({ json }).catch(() => {});
      });
    const { page, expectOnly } = await visit(url, { before: withTitle });
    const { card } = await check(page, { text_a: MARKUP, text_b: '</textarea><script>alert(1)</script>' });
    expect(await card.getByRole('definition').first().textContent()).toBe(MARKUP);
    expect(await card.locator('.outlines .label').first().innerText()).toBe(MARKUP);
    await drop(page, `${MARKUP}.csv`, `text_a,text_b\n${MARKUP},${MARKUP}`);
    expect(await page.getByRole('cell').first().textContent()).toBe(MARKUP);
    expect(await page.locator('main :is(img, b, script, a[href^="javascript"])').count()).toBe(0);
    expectOnly(url);
  });

  test('scores a file as Excel saves it, within the limits of a caller without a key', async () => {
    const { page } = await visit(url);
    const statuses = [];
    page.on('response', (response) => response.url().endsWith('/batch') && statuses.push(response.status()));
    const long = 'a long text '.repeat(60);
    const lines = [
      'id;Question 1;Question 2',
      `1;${SAME.text_a};${SAME.text_b}`,
      '2;;alone',
      `3;${REVERSED.text_a};${REVERSED.text_b}`,
      '4;=SUM(A1) café;=SUM(A1) café',
      ...Array.from({ length: 20 }, (_, row) => `${row + 5};${long};${long}`),
    ];
    await drop(page, 'pairs.csv', Buffer.from(lines.join('\r\n'), 'latin1'));
    const saved = await download(page);
    const rows = rowsOf(saved, ';');
    expect(saved.name).toBe('pairs.scored.csv');
    expect(rows.map(({ id }) => Number(id))).toEqual(lines.slice(1).map((_, row) => row + 1));
    expect(rows.map(({ paraphrase }) => paraphrase)).toEqual(['true', '', 'false', ...Array(21).fill('true')]);
    expect(rows[1].error).toMatch(/^line 3: text_a is empty/);
    expect(rows[3]['Question 1']).toBe("'=SUM(A1) café");
    expect(new Set(statuses)).toEqual(new Set([200, 413]));
    expect(await page.getByRole('progressbar', { name: 'Pairs scored' }).evaluate((bar) => bar.position)).toBe(1);
  });

  test('gives back a workbook as a workbook and an array as an array, and loads their readers only then', async () => {
    const { page, requests } = await visit(url);
    await verdictOn(page);
    const scripts = () => requests.filter((request) => request.resourceType() === 'script').map((one) => one.url());
    expect(scripts().join()).not.toMatch(/json-array|\/(read|write)-/);
    await drop(
      page,
      'pairs.xlsx',
      workbook([
        {
          rows: [
            ['id', 'text_a', 'text_b'],
            [7, '=1+1', '=1+1'],
          ],
        },
      ]),
    );
    const { name, bytes } = await download(page);
    const { rows } = await read(name, bytes, { fields: [{ name: 'text_a' }] });
    expect([name, rows[0].values]).toMatchObject(['pairs.scored.xlsx', { id: 7, text_a: '=1+1', paraphrase: true }]);
    await drop(page, 'pairs.json', JSON.stringify([{ ...SAME, meta: { tags: ['a'] } }]));
    await page.getByRole('heading', { name: 'pairs.json' }).waitFor();
    expect(JSON.parse((await download(page)).text)).toMatchObject([{ meta: { tags: ['a'] }, paraphrase: true }]);
    expect(scripts().join()).toMatch(/json-array/);
  });

  test('says what a file lacks, waits out a rate limit, and loses nothing to a failure', async () => {
    const { page } = await visit(url);
    await verdictOn(page);
    const refusals = [
      { status: 429, json: { code: 'rate_limited', detail: 'Too many.' }, headers: { 'Retry-After': '3' } },
      undefined,
      { status: 500, json: { code: 'internal_error', detail: 'The server failed.' } },
    ];
    await page.route('**/batch', (route) => {
      const refusal = refusals.shift();
      return refusal ? route.fulfill(refusal) : route.continue();
    });
    await drop(page, 'odd.csv', `this,that\n${'same,same\n'.repeat(20)}`);
    expect(await page.getByRole('alert').textContent()).toContain('“First column” and “Second column”');
    await page.getByLabel('First column').fill('this');
    await page.getByLabel('Second column').fill('that');
    await page.keyboard.press('Enter');
    await page.locator('.job').getByText('rate limit').waitFor();

    const partial = rowsOf(await download(page, 'Download what is done'));
    expect(await page.getByRole('alert').textContent()).toBe('The server failed.');
    expect(partial.map(({ score }) => score)).toEqual([...Array(16).fill('1'), ...Array(4).fill('')]);
    await page.getByRole('button', { name: 'Continue on the server' }).click();
    expect(rowsOf(await download(page)).map(({ score }) => score)).toEqual(Array(20).fill('1'));
  });

  test('asks for the key of a server that needs one, and keeps it out of the code', async () => {
    const { key } = await makeKey('user');
    const origin = await startOrigin({
      host: '127.0.0.1',
      port: 0,
      secret: key,
      onDevice: 'off',
      threads: 1,
      log() {},
    });
    onTestFinished(origin.drain);
    const { page } = await visit(origin.url);
    await page.getByLabel('API key').fill('kn_wrong');
    await page.keyboard.press('Enter');
    await page.getByText('does not know that key').waitFor();
    await page.getByLabel('API key').fill(key);
    await page.keyboard.press('Enter');
    expect((await verdictOn(page)).headline).toBe('Same meaning');
    expect(await page.content()).toContain('Bearer $KNOWING_KEY');
    expect(await page.content()).not.toContain(key);

    await page.getByRole('switch').check();
    expect(await page.getByRole('alert').textContent()).toContain('has turned on-device use off');
    expect(await page.getByRole('article').count()).toBe(0);
  });
});
