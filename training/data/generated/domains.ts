/** The words of one everyday domain. Banking and biomedical prose are left out: they are the unseen domains. */
export interface Domain {
  /** People, as in "the tenant". */
  roles: string[];
  /** A verb, its synonym, its opposite, then countable things that all three apply to. */
  tasks: string[];
  /** A singular subject, an adjective, its synonym and its opposite. */
  states: string[];
  /** A verb and the plural that it takes a number of. */
  counts: string[];
  /** A verb, what it moves, then places that it moves between. */
  move: string;
  /** Phrases that narrow any of the tasks. */
  qualifiers: string[];
}

/** Within an entry, commas separate the fields. */
export const DOMAINS: Record<string, Domain> = {
  home: {
    roles: ['tenant', 'landlord', 'electrician'],
    tasks: [
      'turn on, switch on, turn off, heater, porch light, ceiling fan',
      'close, shut, open, window, garage door, skylight',
      'connect, hook up, disconnect, dishwasher, dryer, doorbell',
    ],
    states: ['the kitchen, dirty, grubby, clean', 'the street, quiet, peaceful, noisy', 'the cellar, damp, moist, dry'],
    counts: ['replace, light bulbs', 'paint, fence panels'],
    move: 'carry, the boxes, the attic, the garage, the spare room',
    qualifiers: ['during a storm', 'at night', 'in winter'],
  },
  phones: {
    roles: ['technician', 'customer', 'shop manager'],
    tasks: [
      'enable, turn on, disable, alarm, screen lock, battery warning',
      'install, set up, uninstall, weather app, keyboard, ad blocker',
      'mute, silence, unmute, group chat, microphone, speaker',
    ],
    states: [
      'the connection, fast, quick, slow',
      'the screen, dim, dark, bright',
      'the charger, faulty, defective, fine',
    ],
    counts: ['delete, photos', 'download, songs'],
    move: 'copy, my contacts, the phone, the tablet, the laptop',
    qualifiers: ['without a password', 'in safe mode', 'on an older phone'],
  },
  shopping: {
    roles: ['buyer', 'seller', 'courier'],
    tasks: [
      'buy, purchase, sell, armchair, bicycle, gift voucher',
      'accept, take, refuse, offer, parcel, replacement',
      'cancel, call off, confirm, order, collection, delivery',
    ],
    states: [
      'the jacket, cheap, inexpensive, pricey',
      'the watch, genuine, authentic, fake',
      'the box, big, large, small',
    ],
    counts: ['order, dinner plates', 'return, shirts'],
    move: 'ship, the goods, the warehouse, the store, the depot',
    qualifiers: ['without an account', 'from abroad', 'during the sale'],
  },
  software: {
    roles: ['developer', 'tester', 'administrator'],
    tasks: [
      'start, launch, stop, web server, container, backup job',
      'compress, zip, extract, log file, release bundle, database dump',
      'delete, remove, create, branch, index, test user',
    ],
    states: [
      'the query, slow, sluggish, fast',
      'the endpoint, secure, safe, vulnerable',
      'the field, required, mandatory, optional',
    ],
    counts: ['run, worker threads', 'keep, snapshots'],
    move: 'copy, the data, staging, production, the archive',
    qualifiers: ['without root access', 'on Windows', 'from a script'],
  },
  travel: {
    roles: ['passenger', 'travel agent', 'tour guide'],
    tasks: [
      'book, reserve, cancel, hotel room, rental car, boat trip',
      'extend, lengthen, shorten, stay, stopover, tour',
      'board, get on, get off, ferry, night train, shuttle',
    ],
    states: [
      'the flight, late, delayed, early',
      'the beach, crowded, packed, empty',
      'the hostel, nearby, close by, far away',
    ],
    counts: ['book, seats', 'check in, bags'],
    move: 'take, the luggage, the airport, the hotel, the station',
    qualifiers: ['with a dog', 'without a passport', 'in the high season'],
  },
  office: {
    roles: ['manager', 'intern', 'team lead'],
    tasks: [
      'approve, sign off, reject, timesheet, leave request, proposal',
      'postpone, put off, bring forward, meeting, interview, workshop',
      'hire, recruit, dismiss, contractor, designer, assistant',
    ],
    states: [
      'the report, complete, finished, unfinished',
      'the training, compulsory, mandatory, voluntary',
      'the agenda, short, brief, long',
    ],
    counts: ['print, handouts', 'interview, candidates'],
    move: 'move, the printer, the lobby, the second floor, the mail room',
    qualifiers: ['without telling the director', 'during the audit', 'at short notice'],
  },
  cooking: {
    roles: ['chef', 'waiter', 'baker'],
    tasks: [
      'thaw, defrost, freeze, pie, salmon fillet, pizza base',
      'heat, warm up, chill, sauce, soup, custard',
      'cover, put a lid on, uncover, pan, casserole, mixing bowl',
    ],
    states: ['the curry, spicy, hot, mild', 'the bread, stale, old, fresh', 'the steak, tough, chewy, tender'],
    counts: ['boil, eggs', 'peel, potatoes'],
    move: 'move, the dough, the fridge, the counter, the pantry',
    qualifiers: ['overnight', 'in a camper van', 'during a power cut'],
  },
  school: {
    roles: ['teacher', 'student', 'librarian'],
    tasks: [
      'join, sign up for, quit, chess club, evening class, study group',
      'borrow, take out, return, textbook, calculator, atlas',
      'attend, go to, skip, lecture, seminar, rehearsal',
    ],
    states: [
      'the exam, hard, difficult, easy',
      'the answer, correct, right, wrong',
      'the lesson, boring, dull, exciting',
    ],
    counts: ['read, chapters', 'write, essays'],
    move: 'carry, the chairs, the gym, the library, the main hall',
    qualifiers: ['without permission', 'during exam week', 'in the summer term'],
  },
  cars: {
    roles: ['driver', 'mechanic', 'dealer'],
    tasks: [
      'attach, fit, detach, roof rack, trailer, child seat',
      'inflate, pump up, deflate, front tyre, spare tyre, inner tube',
      'loosen, slacken, tighten, wheel nut, fan belt, hose clamp',
    ],
    states: ['the battery, flat, dead, charged', 'the engine, loud, noisy, quiet', 'the road, dangerous, unsafe, safe'],
    counts: ['change, spark plugs', 'wash, vans'],
    move: 'tow, the car, the garage, the showroom, the car park',
    qualifiers: ['without tools', 'in freezing weather', 'at the roadside'],
  },
  law: {
    roles: ['lawyer', 'client', 'witness'],
    tasks: [
      'terminate, end, renew, lease, contract, licence',
      'file, submit, withdraw, complaint, appeal, objection',
      'disclose, reveal, conceal, document, agreement, address',
    ],
    states: [
      'the search, legal, lawful, illegal',
      'the clause, void, invalid, binding',
      'the hearing, private, confidential, public',
    ],
    counts: ['sign, copies', 'submit, statements'],
    move: 'transfer, the case, the county court, the high court, the tribunal',
    qualifiers: ['without notice', 'after the deadline', 'on behalf of a minor'],
  },
  fitness: {
    roles: ['coach', 'runner', 'referee'],
    tasks: [
      'begin, start, finish, workout, warm-up, race',
      'lift, raise, lower, barbell, dumbbell, kettlebell',
      'suspend, pause, resume, membership, training plan, challenge',
    ],
    states: ['the goalkeeper, tired, weary, rested', 'the pool, cold, chilly, warm', 'the route, flat, level, steep'],
    counts: ['swim, lengths', 'run, laps'],
    move: 'move, the match, the stadium, the park, the sports hall',
    qualifiers: ['with a sore knee', 'without a trainer', 'on an empty stomach'],
  },
  garden: {
    roles: ['gardener', 'neighbour', 'builder'],
    tasks: [
      'fill, top up, drain, pond, water tank, bird bath',
      'build, put up, take down, shed, greenhouse, trellis',
      'plant, put in, dig up, hedge, rose bush, apple tree',
    ],
    states: ['the soil, wet, soggy, dry', 'the berry, poisonous, toxic, edible', 'the path, wide, broad, narrow'],
    counts: ['plant, tulips', 'prune, trees'],
    move: 'move, the seedlings, the porch, the patio, the greenhouse',
    qualifiers: ['in a drought', 'on clay soil', 'without help'],
  },
  media: {
    roles: ['editor', 'photographer', 'producer'],
    tasks: [
      'show, display, hide, caption, comment, watermark',
      'enlarge, blow up, shrink, photo, logo, thumbnail',
      'publish, post, take down, video, episode, review',
    ],
    states: ['the picture, blurry, fuzzy, sharp', 'the ending, sad, gloomy, happy', 'the story, true, accurate, false'],
    counts: ['record, tracks', 'upload, clips'],
    move: 'send, the footage, the studio, the newsroom, the agency',
    qualifiers: ['on a phone', 'with the free plan', 'for subscribers only'],
  },
  support: {
    roles: ['agent', 'caller', 'supervisor'],
    tasks: [
      'block, ban, unblock, user, sender, device',
      'activate, enable, deactivate, profile, subscription, licence key',
      'close, resolve, reopen, ticket, case, request',
    ],
    states: [
      'the site, down, offline, online',
      'the reply, polite, courteous, rude',
      'the fix, temporary, short-term, permanent',
    ],
    counts: ['invite, team members', 'export, invoices'],
    move: 'forward, the call, sales, the help desk, reception',
    qualifiers: ['without logging in', 'from the mobile app', 'during the trial'],
  },
  health: {
    roles: ['nurse', 'patient', 'dentist'],
    tasks: [
      'schedule, arrange, cancel, check-up, eye test, flu jab',
      'remove, take off, put on, bandage, wrist brace, eye patch',
      'reduce, lower, increase, dose, evening portion, step goal',
    ],
    states: ['the pain, severe, intense, mild', 'my son, ill, sick, well', 'the baby, asleep, sleeping, awake'],
    counts: ['take, tablets', 'pack, plasters'],
    move: 'take, my father, the clinic, the pharmacy, the care home',
    qualifiers: ['while pregnant', 'without seeing a doctor', 'after surgery'],
  },
};
