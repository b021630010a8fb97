/** The reader's messages name the command line's flags. These are the controls that do their jobs. */
export const CONTROLS: Record<string, string> = {
  '--text-a': 'First column',
  '--text-b': 'Second column',
  '--sheet': 'Sheet',
  '--encoding': 'Encoding',
  '--no-header': 'No header row',
  '--quotes literal': 'Literal quotes',
};

export function inPageTerms(message: string): string {
  const flags = new RegExp(`(pass )?(${Object.keys(CONTROLS).join('|')})`, 'g');
  return message.replace(flags, (_, verb, flag) => `${verb ? 'use ' : ''}“${CONTROLS[flag]}”`);
}
