// What the playground owes a visitor: no verdict on what was not read, no lost work, and no silence.
import { afterAll, describe, expect, test } from 'vitest';
import { startOrigin } from '../../../edge/origin/server.ts';
import { call, REVERSED, SAME } from '../api/http.ts';
import { browserWith, check, download, drop, hasChromium, inChromium, PATIENCE_MS, verdictOn } from './visit.ts';

const visit = browserWith(['--disable-gpu']);

const { url, drain } = await startOrigin({ host: '127.0.0.1', port: 0, threads: 1, log() {} });
afterAll(drain);
const { models } = (await call(url, '/v1/models')).body;
const [english] = models;

const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
const GERMAN = { text_a: 'Schalte das Licht ein.', text_b: 'Schalte das Licht aus.' };
const RUSSIAN = { text_a: 'Включи свет на кухне.', text_b: 'Выключи свет на кухне.' };
const DUTCH = { text_a: 'Doe het licht aan.', text_b: 'Doe het licht uit.' };
const GREEK = { text_a: 'Άναψε το φως.', text_b: 'Σβήσε το φως.' };

const csvOf = (...pairs) => `text_a,text_b\n${pairs.map(({ text_a, text_b }) => `${text_a},${text_b}\n`).join('')}`;
const report = (subject) =>
  Array.from({ length: 60 }, (_, day) => `On day ${day} the ${subject} was checked.`).join(' ');

/** Opens the page on a server that seems to have only these models. */
const visitWith = (listed = [english], options = {}) =>
  visit(url, {
    ...options,
    before: (page) => page.route('**/v1/models', (route) => route.fulfill({ json: { models: listed } })),
  });

/** Holds the requests to a path, after the first few, until the function that it gives is called. */
async function stall(page, path, after = 0) {
  const { promise, resolve } = Promise.withResolvers();
  let seen = 0;
  await page.route(path, async (route) => {
    if (seen++ >= after) await promise;
    await route.fallback().catch(() => {});
  });
  return resolve;
}

describe.skipIf(!hasChromium)(inChromium('the playground'), { timeout: PATIENCE_MS }, () => {
  test('gives no verdict and no score in a language that the model does not read', async () => {
    const { page, expectOnly } = await visitWith();
    async function expectNoVerdict(pair, reason) {
      const { card, headline } = await check(page, pair);
      expect([headline, await card.locator('.notice').textContent()]).toEqual([
        'Cannot tell',
        expect.stringContaining(reason),
      ]);
      expect(await card.locator('.score, .meter, .evidence').count()).toBe(0);
    }
    await expectNoVerdict(GERMAN, 'German');
    await expectNoVerdict({ text_a: 'Enciende la luz.', text_b: 'Apaga la luz.' }, 'Spanish');
    await expectNoVerdict({ text_a: 'Je veux annuler ma commande.', text_b: 'Où est ma commande ?' }, 'French');
    await expectNoVerdict({ text_a: 'The label says ᚠᚢᚦ.', text_b: 'The label says ᚨᚱᚲ.' }, 'script');
    await expectNoVerdict({ text_a: 'Press the ⎋ key.', text_b: 'Press the ⏎ key.' }, 'vocabulary');
    await expectNoVerdict(RUSSIAN, 'does not read');
    await page.getByLabel('Strict').check();
    await expectNoVerdict(RUSSIAN, 'does not read');
    expect((await check(page, SAME)).headline).toBe('Same meaning');
    expectOnly(url);
  });

  test('asks the model that lists a language, and says which models are for research only', async () => {
    const other = models.find(({ id, language }) => id !== english.id && language === 'en');
    const { page } = await visitWith([
      { ...english, commercial_use: true },
      { ...other, languages: ['en', 'de'], commercial_use: false },
    ]);
    await verdictOn(page);
    expect(await page.locator('.terms').allTextContents()).toEqual([
      expect.stringContaining(`research only: ${other.id}`),
    ]);
    // The real server knows that this model reads no German.
    const { body } = await call(url, '/v1/paraphrase', { ...GERMAN, model: other.id, explain: true });
    await page.route('**/v1/paraphrase', (route) => route.fulfill({ json: { ...body, warnings: [] } }));
    const { headline } = await check(page, GERMAN);
    expect(await page.locator('article h3').allTextContents()).toEqual([other.id]);
    expect(headline).toMatch(/meaning$/);
  });

  test('shows Verify as off for a model that has no verifier', async () => {
    const { page } = await visitWith([english, models.find(({ encoder }) => encoder === 'bimpm')]);
    const verify = page.getByLabel('Verify');
    await page.getByRole('button', { name: 'Chinese' }).click();
    await verdictOn(page);
    expect([await verify.isChecked(), await verify.isEnabled()]).toEqual([false, false]);
    await check(page, SAME);
    expect([await verify.isChecked(), await verify.isEnabled()]).toEqual([true, true]);
  });

  test('marks what was not read of a long pair, and gives no verdict if a difference may lie there', async () => {
    const { page } = await visitWith();
    const struck = async (card) => (await card.locator('.coverage s').allTextContents()).join(' ');
    const ends = await check(page, {
      text_a: `${report('pump')} Please refund my money.`,
      text_b: `${report('pump')} The weather is lovely in spring.`,
    });
    expect(ends.headline).toBe('Different meaning');
    expect(await ends.card.locator('.coverage').textContent()).toMatch(/refund my money.*lovely in spring/);
    expect(await struck(ends.card)).toContain('On day 0 the pump');
    expect(await struck(ends.card)).not.toMatch(/refund|lovely/);

    const throughout = await check(page, {
      text_a: `${report('pump')} Approve it.`,
      text_b: `${report('water pump')} Reject everything!`,
    });
    expect(throughout.headline).toBe('Cannot tell');
    expect(await struck(throughout.card)).toMatch(/Approve.*Reject/);
    expect(await (await check(page, SAME)).card.locator('.coverage').count()).toBe(0);
  });

  test('marks the greeting and the signature that a model sets aside', async () => {
    const { page } = await visitWith([{ ...english, format: 3 }]);
    const { card } = await check(page, { ...SAME, text_a: `Hello team,\n${SAME.text_a}\nKind regards,\nSam` });
    expect(await card.locator('.coverage s').allTextContents()).toEqual(['Hello team, ', 'Kind regards, Sam']);
  });

  test('puts first what decided a verdict', async () => {
    const { page } = await visitWith();
    const { card } = await check(page, REVERSED);
    const parts = card.locator('.evidence > *');
    expect(await parts.allTextContents()).toEqual(
      [/^The verifier/, /^Verifier/, /^Unmatched/, /^Gate/, /^Outlines/].map((start) => expect.stringMatching(start)),
    );
    const { same, a_implies_b } = (await call(url, '/v1/paraphrase', { ...REVERSED, explain: true })).body.evidence
      .verifier;
    expect(await card.locator('.share').first().textContent()).toBe(
      same === undefined ? `A implies B${a_implies_b.toFixed(2)}` : `They mean the same${same.toFixed(2)}`,
    );
    await page.getByLabel('Strict').check();
    await check(page, { text_a: 'Book 2 rooms.', text_b: 'Book 3 rooms.' });
    expect(await parts.first().textContent()).toMatch(/^Strict decided/);
  });

  test('scrolls under a finger that starts on the threshold, which moves only sideways', async () => {
    const { page } = await visitWith([english], PHONE);
    await verdictOn(page);
    const slider = page.getByRole('slider');
    const screen = await page.context().newCDPSession(page);
    async function swipe(along, right, down) {
      await slider.evaluate((input) => input.scrollIntoView({ block: 'center' }));
      const [box, top] = [await slider.boundingBox(), await page.evaluate(() => scrollY)];
      for (let step = 0; step <= 6; step++) {
        const point = { x: box.x + along * box.width + step * right, y: box.y + box.height / 2 + step * down };
        await screen.send('Input.dispatchTouchEvent', {
          type: step ? 'touchMove' : 'touchStart',
          touchPoints: [point],
        });
      }
      if (down) await page.waitForFunction((top) => scrollY > top, top);
      await screen.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    }
    const own = await slider.inputValue();
    await swipe(Number(own), -20, 0);
    expect(Number(await slider.inputValue())).toBeLessThan(Number(own) - 0.2);
    await page.getByRole('button', { name: 'Reset' }).tap();
    for (const along of [0.1, Number(own)]) await swipe(along, 3, -20);
    expect([await slider.inputValue(), await page.getByRole('button', { name: 'Reset' }).count()]).toEqual([own, 0]);
  });

  test('has boxes that agree with the verdict after Back', async () => {
    const { page } = await visitWith();
    await check(page, REVERSED);
    await page.getByLabel('Verify').uncheck();
    await page.getByLabel('Strict').check();
    await page.getByRole('link', { name: 'API reference' }).click();
    await page.waitForURL('**/docs');
    await page.goBack();
    const { card } = await verdictOn(page);
    const verified = (await card.getByText('A implies B').count()) > 0;
    const code = await page.getByRole('figure', { name: 'curl' }).textContent();
    expect(await page.getByLabel('Verify').isChecked()).toBe(verified);
    expect(await page.getByLabel('Strict').isChecked()).toBe(code.includes('"strict": true'));
    expect(code).toContain(await page.getByLabel('Text A').inputValue());
  });

  test("shows a file's warnings wherever they are, and gives those rows no verdict", async () => {
    const { page } = await visitWith();
    await drop(page, 'mixed.csv', csvOf(...Array(7).fill(SAME), DUTCH, GREEK));
    const lines = (await download(page)).text.split('\n');
    expect(await page.locator('.job').getByRole('status').textContent()).toContain(
      '7 the same, 0 different, 2 with no',
    );
    expect((await page.locator('.job tbody').allTextContents()).slice(-2)).toEqual([
      expect.stringMatching(/^9Doe.*cannot tell.*Dutch/),
      expect.stringMatching(/^10Άναψε.*cannot tell.*does not read/),
    ]);
    for (const line of lines.slice(8, 10)) expect(line).toMatch(/\.,,.*unsupported_/);
  });

  test('shows the options beside a file, before and after it is scored', async () => {
    const { page } = await visitWith();
    await verdictOn(page);
    await page.getByLabel('Strict').check();
    await page.getByLabel('Verify').uncheck();
    await page.getByRole('slider').fill('0.3');
    expect(await page.locator('.next-options').textContent()).toContain('threshold 0.30, Verify off, Strict on');
    await drop(page, 'pairs.csv', csvOf(SAME));
    await download(page);
    await page.getByLabel('Strict').uncheck();
    expect(await page.locator('.options').textContent()).toContain('threshold 0.30, Verify off, Strict on');
    await page.getByRole('button', { name: 'Start over' }).click();
    await page.locator('.options').getByText('Strict off').waitFor();
  });

  test('asks before it throws away results that were not downloaded', async () => {
    const { page } = await visitWith();
    const questions = [];
    let answer = 'dismiss';
    page.on('dialog', (dialog) => questions.push(dialog.type()) && dialog[answer]());
    const scored = (name) => page.locator('.job', { hasText: name }).getByText('Scored').waitFor();
    await drop(page, 'first.csv', csvOf(SAME));
    await scored('first.csv');
    await drop(page, 'second.csv', csvOf(REVERSED));
    await page.getByText('File options').click();
    await page.getByRole('button', { name: 'Score again' }).click();
    await Promise.all([
      page.waitForEvent('dialog'),
      page.getByRole('link', { name: 'API reference' }).click({ noWaitAfter: true }),
    ]);
    expect(questions).toEqual(['confirm', 'confirm', 'beforeunload']);
    await scored('first.csv');

    answer = 'accept';
    await drop(page, 'second.csv', csvOf(REVERSED));
    await scored('second.csv');
    await download(page);
    await page.reload();
    expect(questions).toHaveLength(4);
  });

  test("keeps every field and line of a file in its place, and in the file's own format", async () => {
    const { page } = await visitWith();
    async function scored(name, lines) {
      await drop(page, name, `${lines.join('\n')}\n`);
      await page.getByRole('heading', { name }).waitFor();
      const saved = await download(page);
      expect(saved.name).toBe(name.replace('.', '.scored.'));
      return saved.text.split('\n').slice(0, -1);
    }
    const objects = [
      '{"id":12345678901234567890,"text_a":"Yes","text_b":"Yes"}',
      '',
      '{"text_a":"No","text_b":"No","tags":["a",{"b":null}],"note":"=1+1"}',
      '{"text_a": "cut short',
      '{"text_a":"alone","late":true}',
    ];
    const jsonl = await scored('pairs.jsonl', objects);
    expect(jsonl).toHaveLength(objects.length);
    for (const at of [0, 2, 4]) expect(jsonl[at].startsWith(`${objects[at].slice(0, -1)},`)).toBe(true);
    expect([jsonl[1], JSON.parse(jsonl[2]).paraphrase]).toEqual(['', true]);
    expect(JSON.parse(jsonl[3])).toEqual({ raw: objects[3], error: expect.stringMatching(/^line 4/) });

    for (const [name, mark] of [
      ['pairs.csv', ';'],
      ['pairs.tsv', '\t'],
    ]) {
      const rows = [
        '',
        'Export of May',
        'id;text_a;text_b;note',
        '1;Yes;Yes;a, b',
        '',
        ';;;',
        '2;No;No;',
        '3;;alone;x',
        '',
      ];
      const given = rows.map((row) => row.replaceAll(';', mark));
      const saved = await scored(name, given);
      expect(saved.map((line, at) => line.slice(0, given[at].length))).toEqual(given);
      expect(saved.map((line) => line.split(mark)[4] ?? '')).toEqual([
        '',
        '',
        'paraphrase',
        'true',
        '',
        '',
        'true',
        '',
        '',
      ]);
    }
  });

  test('says what needs the network while it is offline, and works once it is back', async () => {
    const { page, expectOnly } = await visit(url);
    await verdictOn(page);
    await page.context().setOffline(true);
    await drop(page, 'pairs.csv', csvOf(SAME));
    expect(await page.locator('.job .error').textContent()).toContain('needs the network');
    await page.getByRole('switch').check();
    expect(await page.locator('.place .error').textContent()).toContain('needs the network');

    await page.context().setOffline(false);
    await stall(page, '**/artifacts/**');
    await page.locator('.place').getByRole('button', { name: 'Try again' }).click();
    await page.waitForEvent('worker');
    await page.getByRole('switch').uncheck();
    await page.getByRole('button', { name: 'Continue on the server' }).click();
    expect((await download(page)).text).toContain(',true,');

    await page.context().setOffline(true);
    await drop(page, 'western.csv', Buffer.from(csvOf({ text_a: 'A café', text_b: 'Le café' }), 'latin1'));
    expect(await page.locator('.file .error').textContent()).toContain('needs the network');
    expectOnly(url);
  });

  test('shows another error beside the form for a key', async () => {
    let refusal = { status: 401, json: { code: 'unauthorized', detail: 'No key.' } };
    const { page } = await visit(url, { before: (page) => page.route('**/v1/**', (route) => route.fulfill(refusal)) });
    async function tryKey(key) {
      await page.getByLabel('API key').fill(key);
      await page.keyboard.press('Enter');
    }
    await tryKey('kn_wrong');
    await page.getByText('does not know that key').waitFor();
    refusal = { status: 500, json: { code: 'internal_error', detail: 'The list of keys is damaged.' } };
    await tryKey('kn_right');
    expect(await page.locator('.error p').textContent()).toBe('The list of keys is damaged.');
    expect(await page.locator('form.key').textContent()).not.toContain('does not know');
  });

  test('stays private in one tab when another chooses the server, even where storage is blocked', async () => {
    const { page, requests } = await visitWith();
    const context = page.context();
    await stall(context, '**/knowing.js');
    await page.getByRole('switch').check();
    const other = await context.newPage();
    await other.goto(url);
    expect(await other.getByRole('switch').isChecked()).toBe(true);
    await other.getByRole('switch').uncheck();

    const before = requests.length;
    await page.reload();
    await page.getByRole('button', { name: 'Check' }).click();
    expect(await page.getByRole('switch').isChecked()).toBe(true);
    expect(requests.slice(before).filter((request) => request.method() === 'POST')).toEqual([]);

    await other.addInitScript(() => {
      const get = () => {
        throw new DOMException('Blocked', 'SecurityError');
      };
      for (const name of ['localStorage', 'sessionStorage']) Object.defineProperty(window, name, { get });
    });
    await other.reload();
    await other.getByRole('switch').check();
    await other.reload();
    expect(await other.getByRole('switch').isChecked()).toBe(true);
  });

  test('says that it is waiting when the server stalls, in a file and on a pair', async () => {
    const { page } = await visitWith();
    await verdictOn(page);
    const releases = [await stall(page, '**/batch', 1), await stall(page, '**/v1/paraphrase')];
    await drop(page, 'pairs.csv', `text_a,text_b\n${'same,same\n'.repeat(20)}`);
    await page.getByLabel('Text A').fill('Something else');
    await page.locator('.job', { hasText: '16 of 20' }).getByText('Waiting for the server').waitFor();
    await page.getByRole('article').getByText('Waiting for the server').waitFor();
    expect(await page.locator('.verdict').isVisible()).toBe(false);
    for (const release of releases) release();
    await download(page);
    await verdictOn(page);
    expect(await page.locator('.waiting').count()).toBe(0);
  });
});
