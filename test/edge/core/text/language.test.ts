import { eld } from 'eld/large';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LANGUAGES, table } from '#language-table';
import { ngramsOf, scoresOf } from '../../../../edge/core/text/language/ngrams.ts';
import { languagesOf } from '../../../../edge/core/text/language.ts';

test.each([
  ['de', 'keine Rechnung erhalten'],
  ['de', 'passwort zurucksetzen'],
  ['de', 'WO IST MEINE BESTELLUNG'],
  ['es', 'cancelar mi pedido'],
  ['es', 'no puedo iniciar sesion'],
  ['fr', 'mot de passe oublie'],
  ['it', 'non riesco ad accedere'],
  ['pt', 'nao recebi a fatura'],
  ['ru', 'где мой заказ'],
  ['ru', 'Установить Docker Desktop'],
  ['ja', 'パスワードリセット'],
  ['ja', 'iPhoneの画面が割れました'],
  ['zh', 'iPhone 15 Pro Max 价格'],
  ['nl', 'Waar is mijn bestelling?'],
  ['pl', 'Gdzie jest moja paczka?'],
  ['tr', 'Siparişim nerede?'],
  ['uk', 'Де моє замовлення?'],
  ['und', '비밀번호 변경'],
  ['und', 'أين طلبي'],
  ['en', 'Where is my order?'],
])('finds %s in "%s"', (language, text) => {
  expect(languagesOf([text])).toEqual([language]);
});

test.each([
  [['de', 'de'], 'Konto löschen', 'Konto eröffnen'],
  [['es', 'es'], 'Enciende la luz.', 'Apaga la luz.'],
  [['en', 'de'], 'How can I change my password?', 'Wie kann ich mein Passwort ändern?'],
  [['fr', 'nl'], 'Je veux annuler ma commande.', 'Ik wil mijn bestelling annuleren.'],
  [['ja', 'ja'], '暗証番号を変えたい', '暗証番号変更'],
])('finds %j in "%s" and "%s", in either order', (languages, a, b) => {
  expect([languagesOf([a, b]), languagesOf([b, a]).toReversed()]).toEqual([languages, languages]);
});

test.each([
  ['no', 'ok'],
  ['Cancel order', 'Delete account'],
  ['cant login', 'pasword resett pls'],
  ['Giuseppe Verdi', 'Jose Luis Moreno'],
  ['Call Maria de la Cruz', 'Phone Maria de la Cruz'],
  ['Flights from Los Angeles to San Jose', 'Fly to San Jose from Los Angeles'],
  ['Rio de Janeiro to Sao Paulo', 'Sao Paulo to Rio de Janeiro'],
  ['myocardial infarction', 'heart attack'],
  ['diabetes mellitus', 'high blood sugar'],
  ['a recipe for chili con carne', 'how to cook chili con carne'],
  ['kubectl delete pod nginx', 'kubectl get pod nginx'],
  ['sudo apt install vim', 'sudo apt remove vim'],
  ['SELECT id FROM users', 'SELECT name FROM users'],
  ['const el = document.querySelector("div")', 'def parse(self, data): del data[0]'],
  ['https://example.com/de/konto/einstellungen', 'https://example.com/de/konto/loeschen'],
  ['12345', '😀'],
])('takes "%s" and "%s" for no other language', (a, b) => {
  const found = [[a, b], [a], [b]].flatMap((texts) => languagesOf(texts));
  expect(found.filter((language) => language !== undefined && language !== 'en')).toEqual([]);
});

test('the packed table gives the scores of the installed eld', async () => {
  const rows = table();
  const word = fc.oneof(
    fc.constantFrom('rechnung', 'où', 'não', 'the', 'заказ', 'hasło', 'a', "l'ordine", 'bestellungen'),
    fc.stringMatching(/^[a-zéñ]{1,14}$/),
  );
  const agrees = fc.property(fc.array(word, { minLength: 1, maxLength: 8 }), (words) => {
    const ngrams = ngramsOf(words);
    const expected = eld.detect(words.join(' ')).getScores();
    for (const [at, sum] of scoresOf(ngrams, rows, LANGUAGES.length).entries()) {
      // eld gives a mean score x as x / (x + 25), and the table rounds each score by up to 1.
      const scaled = expected[LANGUAGES[at]] ?? 0;
      expect(Math.abs(sum / ngrams.size - (25 * scaled) / (1 - scaled))).toBeLessThan(1.01);
    }
  });
  await fc.assert(agrees, { seed: 1, numRuns: 60 });
});
