import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { EUROPEAN } from '../../../../edge/core/text/literals/european/languages.ts';
import { literalsDiffer } from '../../../../edge/core/text/literals.ts';
import { namesDiffer } from '../../../../edge/core/text/names.ts';
import { readExactly, readMessage } from '../../../../edge/core/text/said.ts';
import { strictlyDiffer } from '../../../../edge/core/text/strict.ts';
import { createMemo, NO_MEMO } from '../../../../edge/core/work.ts';

const differ = (a, b) => strictlyDiffer(readExactly(a), readExactly(b), () => true, createMemo());

test.each([
  ['Ich möchte zwei Pizzen bestellen', 'Ich möchte drei Pizzen bestellen'],
  ['Ich möchte eine Pizza bestellen', 'Ich möchte zwei Pizzen bestellen'],
  ['zwei', 'drei'],
  ['Wir sind zu zweit', 'Wir sind zu dritt'],
  ['Quiero el doble de azúcar', 'Quiero el triple de azúcar'],
  ['Il me faut une dizaine de chaises', 'Il me faut une vingtaine de chaises'],
  ['Мы придём вдвоём', 'Мы придём втроём'],
  ['コピー用紙を三箱ください', 'コピー用紙を五箱ください'],
  ['我们领先两球', '我们领先一球'],
  [
    'Answer the question of the customer below. Ich will zwei',
    'Answer the question of the customer below. Ich will drei',
  ],
  ['Pizza dos', 'Pizza tres'],
  ['Ich buche den zweitägigen Kurs', 'Ich buche den dreitägigen Kurs'],
  ['Ich habe 1.500 Euro überwiesen', 'Ich habe 1,5 Euro überwiesen'],
  ['Ich habe 1.500 Euro überwiesen', 'Ich habe 1,500 Euro überwiesen'],
  ['1.000 Euro', '1 Euro'],
  ['Quiero transferir 1,000 pesos', 'Quiero transferir 1 pesos'],
  ['Die Lieferung dauert 3 Tage', 'Die Lieferung dauert drei Wochen'],
  ['Der Termin ist am 3. März', 'Der Termin ist am 3. April'],
  ['Ich komme am Montag vorbei', 'Ich komme am Dienstag vorbei'],
  ['Erhöhe das Limit von 3 auf 5', 'Erhöhe das Limit auf 3 von 5'],
  ['Vivo en el cuarto piso', 'Vivo en el quinto piso'],
  ['Je voudrais quatre-vingt-dix timbres', 'Je voudrais quatre-vingts timbres'],
  ['A reunião é na terça-feira', 'A reunião é na quarta-feira'],
  ['Vorrei duecento biglietti', 'Vorrei duemila biglietti'],
  ['Столик для двух человек', 'Столик для трёх человек'],
  ['Доставка будет в марте', 'Доставка будет в мае'],
  ['切符を三枚ください', '切符を五枚ください'],
  ['りんごをふたつください', 'りんごをみっつください'],
  ['会議は月曜日です', '会議は火曜日です'],
  ['三時間かかります', '三週間かかります'],
  ['I paid 1.5 euros for the ticket', 'Ich habe 1.500 Euro für die Karte bezahlt'],
  ['Bitte das Konto von jsmith entsperren', 'Bitte das Konto von jsmyth entsperren'],
])('refuses "%s" and "%s"', (a, b) => {
  expect([differ(a, b), differ(b, a)]).toEqual([true, true]);
});

test.each([
  ['Ich möchte zwei Pizzen bestellen', 'Ich will 2 Pizzen bestellen'],
  ['Ich brauche eine neue Karte', 'Bitte schickt mir die neue Karte'],
  ['Ich habe 1.500 Euro überwiesen', 'Ich habe eintausendfünfhundert € überwiesen'],
  ['Das kostet 1,5 Millionen Euro', 'Das kostet 1.500.000 Euro'],
  ['Die Lieferung dauert fuenf Tage', 'Geliefert wird in 5 Tagen'],
  ['Ich wohne im dritten Stock', 'Ich wohne im 3. Stock'],
  ['Wir treffen uns um 5 am Montag', 'Wir treffen uns am Montag um 5'],
  ['Erhöhe das Limit von 3 auf 5', 'Setze das Limit auf fünf, von drei'],
  ['Kannst du die Pflanzen pflegen', 'Kannst du zwischendurch die Pflanzen versorgen'],
  ['Tengo un descuento del veinte por ciento', 'Tengo un descuento del 20%'],
  ['Ho uno sconto del venti per cento', 'Ho il 20% di sconto'],
  ['我想租两居室', '想找个二居室来租'],
  ['Necesito treinta y dos sillas', 'Necesito 32 sillas'],
  ['Je voudrais quatre-vingt-dix-sept timbres', 'Il me faut 97 timbres'],
  ["J'ai payé 1 500,50 euros", "J'ai réglé 1500,5 €"],
  ['Quero duas passagens para o dia 3 de março', 'Quero 2 passagens para três de março'],
  ['Vorrei duecentoventi biglietti', 'Mi servono 220 biglietti'],
  ['Столик для пяти человек', 'Нужен столик на 5 человек'],
  ['りんごをふたつください', 'りんごを2個ください'],
  ['料金は三千円です', '料金は3,000円です'],
  ['I paid 1,500.50 euros on 3 March', 'Ich habe am 3. März 1.500,50 Euro bezahlt'],
])('lets "%s" and "%s" pass', (a, b) => {
  expect([differ(a, b), differ(b, a)]).toEqual([false, false]);
});

test.each(Object.keys(EUROPEAN))('reads any number in words as its digits, in %s', async (code) => {
  const number = fc.oneof(fc.integer({ min: 2, max: 120 }), fc.integer({ min: 2, max: 3_000_000 }));
  const isRead = fc.property(number, (value) => {
    const words = EUROPEAN[code].speller.toCardinal(value);
    const differs = (digits) => literalsDiffer(words, String(digits), NO_MEMO, [code, code]);
    expect([words, differs(value), differs(value + 1)]).toEqual([words, false, true]);
  });
  await fc.assert(isRead, { seed: 1, numRuns: 150 });
});

test.each([
  [false, 'Wie ändere ich mein Passwort?', 'Wie kann ich mein altes Kennwort ändern?'],
  [false, 'Können Sie mir die Rechnung schicken?', 'Bitte senden Sie mir den Beleg'],
  [false, 'Elimina mi cuenta, por favor', 'Borra mi cuenta, por favor'],
  [true, 'Bitte schick die Rechnung an Anna', 'Bitte schick die Rechnung an Maria'],
  [true, 'Die Rechnung ist für meinen Kollegen Müller', 'Die Rechnung ist für meinen Kollegen Meier'],
  [false, 'PDFをWordに変換する方法', 'PDFからWordへ変換する方法'],
  [true, 'PDFをWordに変換する方法', 'PDFをExcelに変換する方法'],
  [true, 'Quiero un vuelo a Madrid', 'Quiero un vuelo a Sevilla'],
])('names differ is %s for "%s" and "%s"', (expected, a, b) => {
  expect(namesDiffer(a, b)).toBe(expected);
});

test.each([
  'Yo pago, pero ella no quiere la factura',
  'Hi Konto gesperrt, bitte helfen Sie mir',
  'Die Bestellung ist angekommen. - Nicht bezahlt',
  'Заказ оформлен вчера. — Не оплачен',
  'Der Drucker steht im Flur.\nPapier leer\nService nötig',
])('takes no words of "%s" for a greeting or a signature', (text) => {
  expect(readMessage(text).text).toBe(text);
});
