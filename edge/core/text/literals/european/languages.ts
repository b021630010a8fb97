// What `strict` knows of six languages beyond what n2words and Intl can tell it. Tables are `English: word word…`.
import * as de from 'n2words/de-DE';
import * as es from 'n2words/es-ES';
import * as fr from 'n2words/fr-FR';
import * as it from 'n2words/it-IT';
import * as pt from 'n2words/pt-PT';
import * as ru from 'n2words/ru-RU';

export interface Language {
  speller: { toCardinal(value: number): string; toOrdinal(value: number): string };
  /** Number words that the speller does not give alone: other genders, cases and countries, and the scales. */
  numbers: string;
  /** The starts of words that are made from a number, such as a fraction or a multiple. */
  derived: string;
  /** The other forms that a number word of the speller's has. */
  inflect?(cardinal: string): string[];
  /** Whether a number's words are written as one. */
  compounds?: boolean;
  /** What an ordinal, a unit or a month may end in. */
  ending: RegExp;
  /** Words that give the number after them its role. */
  roles: string;
  /** Other words that are literals, or that would be taken for English ones. */
  others: string;
  /** Articles and possessives, which stand before a noun and not before a name. */
  determiners: RegExp;
}

export const EUROPEAN: Record<string, Language> = {
  de: {
    speller: de,
    numbers: `1: ein eine einen einem einer eines; 2: zwo; 12: dutzend; 100: hundert; 1e3: tausend;
      1e6: million millionen mio; 1e9: milliarde milliarden mrd; 1e12: billion billionen`,
    derived: '2: zweit doppel verdopp halft; 3: dritt verdreif; 4: viert vervierf; 5: funft; 6: sechst; 10: zehnt',
    inflect: (word) => [word.replace('ü', 'ue').replace('ö', 'oe')],
    compounds: true,
    ending: /e[mnrs]?$|(?<=r)n$/,
    roles: 'from: von vom ab; to: bis auf zu zum nach; and: und; or: oder',
    others: `half: halb halbe halben halbes; 1.5: anderthalb eineinhalb; once: einmal; twice: zweimal; thrice: dreimal;
      both: beide beiden; on: am; Saturday: sonnabend`,
    determiners:
      /^(?:d(?:er|ie|as|e[mns])|(?:[mdsk]?ein|ihr|unser|eur|dies|jed|welch|all)(?:e[mnrs]?)?|[aiu]m|zu[mr]|vom|beim|[ai]ns)$/,
  },
  es: {
    speller: es,
    numbers: '1: un una; 12: docena; 21: veintiun veintiuna; 100: ciento; 1e6: millon millones; 1e12: billon billones',
    derived: '2: doble duplic; 3: tercio tripl; 4: cuadrupl; 10: decena; 15: quincena; 20: veintena; 100: centena',
    inflect: (word) => [word.replace(/ientos$/, 'ientas')],
    ending: /[aeo]s?$/,
    roles: 'from: de del desde; to: a al hasta; and: y; or: o u',
    others: 'half: medio media mitad; both: ambos ambas; first: primer; third: tercer; have: ten; sea: mar',
    determiners: /^(?:el|l[ao]s?|una?|[mts][iu]s?|nuestr[ao]s?|est[ae]|est[ao]s)$/,
  },
  fr: {
    speller: fr,
    numbers: `1: une; 12: douzaine; 20: vingts; 70: septante; 80: huitante octante; 90: nonante; 100: cents;
      1e6: million millions; 1e9: milliard milliards; 1e12: billion billions`,
    derived: `2: doubl; 3: tiers tripl; 4: quart quadrupl; 10: dizaine; 15: quinzaine; 20: vingtaine; 30: trentaine;
      40: quarantaine; 50: cinquantaine; 100: centaine; 1e3: millier`,
    ending: /e?s?$/,
    roles: "from: de du depuis; to: à a au jusqu'à jusqu'au vers; and: et; or: ou",
    others: 'half: demi demie moitié; second: seconde; my: mon; your: ton',
    determiners: /^(?:l[ae]|les|une?|des|[mts](?:on|a|es)|[nv]otre|[nv]os|ce|cette|ces)$/,
  },
  it: {
    speller: it,
    numbers: '1: un una; 12: dozzina; 1e3: mila; 1e6: milione milioni; 1e9: miliardo miliardi',
    derived: '2: paio doppi raddoppi; 3: tripl; 4: quadrupl; 10: decin; 20: ventina; 100: centinai; 1e3: migliai',
    // As in "centottanta".
    inflect: (word) => [word.replace(/^ott/, 'tt')],
    compounds: true,
    ending: /[aeio]$/,
    roles: 'from: da dal dalle; to: a al alle; and: e ed; or: o oppure',
    others: 'half: mezzo mezza metà; both: entrambi entrambe',
    determiners: /^(?:il|l[aeo]|i|gli|un[ao]?|(?:mi|[ts]u)[aeo]|quest[aeio])$/,
  },
  pt: {
    speller: pt,
    numbers: `1: uma; 2: duas; 12: duzia; 14: quatorze; 16: dezesseis; 17: dezessete; 19: dezenove; 100: cento;
      1e6: milhao milhoes; 1e9: bilhao bilhoes`,
    derived: '2: dobro dupl; 3: terco tripl; 4: quadrupl; 10: dezena; 15: quinzena; 100: centena; 1e3: milhar',
    inflect: (word) => [word.replace(/entos$/, 'entas')],
    ending: /[aeo]s?$/,
    roles: 'from: de do das desde; to: a ao às para até; and: e; or: ou',
    others: 'half: meio meia metade; both: ambos ambas; sea: mar',
    determiners: /^(?:[ao]s?|uma?|[mts]eus?|minhas?|[ts]uas?|noss[ao]s?|es[st][ae])$/,
  },
  ru: {
    speller: ru,
    numbers: `0: нуль; 1: одна одно одну одного одной одному одним одном; 2: две двух двум двумя двое двоих;
      3: трех трем тремя трое троих; 4: четырех четырем четырьмя четверо четверых; 8: восьми; 40: сорока;
      80: восьмидесяти; 90: девяноста; 100: ста; 200: двухсот; 300: трехсот; 400: четырехсот; 800: восьмисот;
      1e3: тысяча тысячу тысячи тысяч тыс; 1e6: миллион миллиона миллионов млн; 1e9: миллиард миллиарда миллиардов млрд`,
    derived: `2: вдво удво двойн; 3: втро утрои утроя тройн; 4: вчетвер четверть; 5: пятер впятер; 6: шестер вшестер;
      7: семер всемер; 10: десятер десятк; 100: сотн`,
    inflect: (word) => [word.replaceAll('ь', 'и').replace(/десят$/, 'десяти'), word.replace(/ь$/, 'ью')],
    ending: /(?:[ое]го|[ое]му|[аяыи]ми|[аеиоуыья][вехиюям]|[аеиоуыьюя])$/,
    roles: 'from: с со от из; to: до на по к; and: и; or: или',
    others: 'half: половина половину половины; 1.5: полтора полторы; twice: дважды; thrice: трижды; both: оба обе',
    determiners: /^(?:мо[йяёеию]|наш[аеиу]?|ваш[аеиу]?|эт(?:от|[аиоу]))$/,
  },
};

/** In lower case and without accents, as people also type. */
export const folded = (word: string): string =>
  word.toLowerCase().normalize('NFD').replace(/\p{M}/gu, '').replaceAll('ß', 'ss');
