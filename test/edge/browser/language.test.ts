import { expect, test } from 'vitest';
import { foreignLanguage } from '../../../edge/browser/page/language.ts';

const inEnglishModel = (text_a, text_b) => foreignLanguage({ text_a, text_b }, ['en']);

test.each([
  ['de', 'Schalte das Licht ein.', 'Schalte das Licht aus.'],
  ['de', 'Konto löschen', 'Konto eröffnen'],
  ['de', 'WO IST MEINE BESTELLUNG', 'WANN KOMMT MEINE BESTELLUNG'],
  ['de', 'How can I change my password?', 'Wie kann ich mein Passwort ändern?'],
  ['es', 'Enciende la luz.', 'Apaga la luz.'],
  ['es', '¿Dónde está mi pedido?', 'Quiero cancelar mi pedido'],
  ['fr', 'Je veux annuler ma commande.', 'Je ne veux pas annuler ma commande.'],
  ['it', 'Vorrei cambiare il mio indirizzo.', 'Come posso chiudere il conto?'],
  ['nl', 'Waar is mijn bestelling?', 'Ik wil mijn wachtwoord wijzigen.'],
  ['pl', 'Gdzie jest moja paczka?', 'Chcę zmienić hasło.'],
  ['zh', '打开灯', '关灯'],
])('finds %s in "%s" and "%s"', (language, a, b) => {
  expect([inEnglishModel(a, b), inEnglishModel(b, a)]).toEqual([language, language]);
  expect(foreignLanguage({ text_a: a, text_b: b }, ['en', language])).toBeUndefined();
});

test.each([
  ['no', 'ok'],
  ['Cancel order', 'Delete account'],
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
])('takes "%s" and "%s" for no other language', (a, b) => {
  expect(inEnglishModel(a, b)).toBeUndefined();
});
