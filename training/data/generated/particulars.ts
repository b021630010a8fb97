// Pairs that turn on one particular: an operator, what replaces what, or a letter of a name.
import { type Random, seededRandom, shuffled } from '../../../edge/core/random.ts';
import { distinctPairs } from '../keys.ts';
import { mistype } from '../messy.ts';
import { type Row, row } from '../readers/reader.ts';
import { inWords } from './english.ts';
import { pick } from './scene.ts';

/** Wordings of one relation between `A` and `B`. */
interface Relation {
  wordings: string[];
  symmetric?: boolean;
}

interface Subject {
  kind: string;
  /** Each puts a relation in place of `~`. Those of one list mean the same. */
  frames: string[][];
  /** No two mean the same. */
  relations: Relation[];
  draw(random: Random): [string, string];
}

const list = (text: string): string[] => text.split(/\s*\|\s*/);
const ordered = (text: string): Relation => ({ wordings: list(text) });
const either = (text: string): Relation => ({ wordings: list(text), symmetric: true });

const ALTERNATIVES = list(`sugar,honey,syrup | cream,yoghurt,coconut milk | rice,quinoa,couscous | beef,lentils,tofu
  | commas,semicolons,dots | hyphens,underscores,slashes | zeros,blanks,nulls | the carpet,the tiles,the laminate
  | the logo,the banner,the photo | Python,Ruby,Go | the train,the coach,the ferry | the goalkeeper,the striker,the winger
  | glass,plastic,steel | the router,the modem,the repeater | lemon,vinegar,lime | the list,the array,the set
  | oak,pine,bamboo | the heading,the caption,the footnote | tea,coffee,juice | the loop,the function,the macro`);

function twoAlternatives(random: Random): [string, string] {
  const [a, b] = shuffled(pick(ALTERNATIVES, random).split(','), random);
  return [a, b];
}

const SUBJECTS: Subject[] = [
  {
    kind: 'operators',
    frames: [
      list("What is ~? | What's ~? | How much is ~? | Calculate ~. | Work out ~ | ~ = ? | Tell me ~ | ~ equals what?"),
      list('Is ~ an even number? | Is ~ even?'),
      list('Round ~ to the nearest ten. | Give ~, rounded to the nearest ten.'),
    ],
    relations: [
      either('A plus B | A + B | the sum of A and B | A added to B | the total of A and B'),
      either('A times B | A * B | A x B | A multiplied by B | the product of A and B'),
      ordered('A minus B | A - B | B subtracted from A | A take away B'),
      ordered('A divided by B | A / B | A over B | the quotient of A and B'),
      ordered('A to the power of B | A ^ B | A raised to the power B'),
      ordered('A percent of B | A% of B'),
      either('the average of A and B | the mean of A and B'),
    ],
    draw(random) {
      const a = 2 + Math.floor(random() ** 3 * 400);
      const b = a + 1 + Math.floor(random() ** 2 * 30);
      const spell = b < 50 && random() < 0.3 ? inWords : String;
      return [spell(a), spell(b)];
    },
  },
  {
    kind: 'replace',
    frames: [
      list('~. | Please ~. | Could you ~?'),
      list('Can I ~? | Is it possible to ~? | Is it OK to ~?'),
      list('How do I ~? | How can I ~? | What is the way to ~?'),
      list("We decided to ~. | We've chosen to ~."),
    ],
    relations: [
      ordered(`replace A with B | replace A by B | use B instead of A | use B in place of A | switch from A to B
        | swap out A for B | change A to B | use B rather than A | substitute B for A`),
      either('combine A with B | use A together with B | use both A and B | combine A and B'),
      either('compare A with B | compare A and B | compare A to B'),
      ordered('put A before B | put B after A | put A ahead of B'),
    ],
    draw: twoAlternatives,
  },
];

function relationPair({ kind, frames, relations, draw }: Subject, random: Random): Row {
  const [a, b] = draw(random);
  // The first two are the commonest.
  const [relation, other] = shuffled(random() < 0.5 ? relations.slice(0, 2) : relations, random);
  const frame = pick(frames, random);
  const [outer, inner] = [pick(frame, random), pick(relation.wordings, random)];
  const say = (sentence: string, wording: string, A: string, B: string): string =>
    sentence.replace(
      '~',
      wording.replace(/\b[AB]\b/g, (slot) => (slot === 'A' ? A : B)),
    );

  const change = pick(['none', 'none', 'order', 'order', 'relation'], random);
  const kept = random() < 0.5 && change === 'order' ? inner : pick(relation.wordings, random);
  const wording = change === 'relation' ? pick(other.wordings, random) : kept;
  const [A, B] = change === 'order' ? [b, a] : [a, b];
  const same = change === 'none' || (change === 'order' && relation.symmetric === true);
  const second = say(random() < 0.6 ? outer : pick(frame, random), wording, A, B);
  return row(say(outer, inner, a, b), second, same, { kind });
}

const SURNAMES =
  `adler baker brown chen clark cohen costa davis diaz evans fischer garcia gupta hall hansen ito jones kaplan
  khan kim klein kumar larsen lopez martin meyer miller moore murphy nguyen novak okafor olsen patel perez reed rossi sato
  schmidt shaw silva singh taylor thomas torres wagner walsh wang weber white wilson wong wright young`.split(/\s+/);
const LOOK_ALIKES =
  list(`Ann,Anna | Jon,Joan | Mark,Marc,Mary | Eric,Erica,Erin | Carl,Carla,Carol | Dan,Don,Dean | Tim,Tom,Kim
  | Jan,Jane,June | Maria,Mario,Marta | Julia,Julian,Julio | Sam,Pam | Leo,Lea,Leon | Nina,Tina,Gina | Paul,Paula,Raul
  | Alan,Alana | Ella,Elsa,Emma | Ivan,Evan,Ian | Lisa,Lina,Luisa | Daniel,Daniela | Harry,Larry,Barry`);
const ABOUT_SOMEONE = [
  'Reset the password for ~ | Please reset the password of ~ | ~ needs a password reset',
  'Give ~ access to the shared folder | Grant ~ access to the shared folder',
  'Delete the user ~. | Remove the user ~.',
  '~ cannot open the calendar | ~ is unable to open the calendar',
  'Assign this ticket to ~ | Hand this ticket to ~',
  'Why was ~ suspended? | What is the reason that ~ was suspended?',
  "Forward the messages of ~ to me | Send ~'s messages on to me",
  'Add ~ to the administrators | Make ~ an administrator',
  'When did ~ last sign in? | When was the latest login of ~?',
  'Disable the profile that belongs to ~ | Deactivate the profile of ~',
].map(list);

/** A slip in a name makes another name, where the same slip in an ordinary word changes nothing. */
function namePair(random: Random): Row {
  const letter = (letters = 'abcdeghjklmnprstvw'): string => pick([...letters], random);
  const account = pick([letter(), `${letter()}.`, `${letter()}_`, `@${letter()}`], random) + pick(SURNAMES, random);
  const at = account.length - 1 - Math.floor(random() * 3);
  const slips = [letter('aeiouy'), letter(), '', account[at].repeat(2), `${account[at]}2`];
  const accounts = [account, account.slice(0, at) + pick(slips, random) + account.slice(at + 1)];
  const [name, other] = random() < 0.65 ? accounts : shuffled(pick(LOOK_ALIKES, random).split(','), random);
  const wordings = pick(ABOUT_SOMEONE, random);
  const [first, second] = [pick(wordings, random), pick(wordings, random)];
  if (random() < 0.55)
    return row(first.replace('~', name), second.replace('~', other), name === other, { kind: 'names' });
  const slipped = first === second ? mistype(second, random) : second;
  return row(first.replace('~', name), slipped.replace('~', name), true, { kind: 'typos' });
}

/** Up to `count` distinct model-labelled pairs. The same seed gives the same pairs. */
export function generateParticulars(count: number, seed: number): Row[] {
  const random = seededRandom(seed);
  const draw = (index: number): Row => (index % 3 === 2 ? namePair(random) : relationPair(SUBJECTS[index % 3], random));
  const pairs = Array.from({ length: count }, (_, index) => draw(index));
  return distinctPairs(pairs.filter(({ text_a, text_b }) => text_a !== text_b));
}
