import type { Pair } from '../../edge/core/types.ts';

const THINGS = ['invoice', 'parcel', 'laptop', 'booking', 'contract', 'prescription', 'database backup', 'order'];
const PLACES = ['Leeds', 'Austin', 'Nairobi', 'Oslo', 'Lima', 'Osaka', 'Perth'];

/** Rewordings, reversals and unrelated texts, so that the verifier runs on some pairs and not on others. */
const FORMS: ((thing: string) => [string, string])[] = [
  (thing) => [`How do I cancel ${thing}?`, `What is the way to cancel ${thing}?`],
  (thing) => [`Please send ${thing} to my manager today.`, `Please do not send ${thing} to my manager today.`],
  (thing) => [`We were told that ${thing} would be ready by Friday.`, `They said ${thing} would be ready by Friday.`],
  (thing) => [`Nobody could find ${thing} after the office moved.`, `Rain is likely, so bring a coat for ${thing}.`],
  (thing) => [`Is there a fee for changing ${thing}?`, `Who last signed for ${thing}, and when?`],
];

/** Pairs of everyday length for measuring a server. No text comes twice, so no cache can flatter the figure. */
export function samplePairs(count: number, first = 0): Pair[] {
  return Array.from({ length: count }, (_, offset) => {
    const n = first + offset;
    const thing = `${THINGS[n % THINGS.length]} ${n} from ${PLACES[n % PLACES.length]}`;
    const [text_a, text_b] = FORMS[n % FORMS.length](thing);
    return { text_a, text_b };
  });
}

const CHINESE_THINGS = ['发票', '包裹', '笔记本电脑', '预约', '合同', '处方', '订单'];
const CHINESE_PLACES = ['上海', '成都', '西安', '广州', '哈尔滨'];

export function sampleChinesePairs(count: number): Pair[] {
  return Array.from({ length: count }, (_, n) => {
    const thing = `${CHINESE_PLACES[n % CHINESE_PLACES.length]}的${n}号${CHINESE_THINGS[n % CHINESE_THINGS.length]}`;
    return { text_a: `请问如何取消${thing}？`, text_b: `${thing}我不想要了，怎么办` };
  });
}

/** What a part of the benchmark is given. */
export interface Workload {
  pairs: Pair[];
  /** Other pairs, run first, so that nothing that is timed has been seen before. */
  warmUp: Pair[];
  artifacts?: string;
}
