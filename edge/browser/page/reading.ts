// What the page asks of core about a text. The detector of languages has a table of a megabyte, so this loads later.
export { modelFor, readersOf, unreadLanguage } from '../../core/models/language.ts';
export { preparePair } from '../../core/prepare.ts';
