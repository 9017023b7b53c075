import { findSecrets } from './secrets.js';

// Text that is known only at run time is marked inside ordinary strings, with Unicode's noncharacters.
// A hole thus survives concatenation, quoting and being parsed again by `sh -c`.

/** Worked out by the call itself, so it could be anything. */
export const COMPUTED = '\uFDD0';
/** Supplied from outside the call: an environment variable, a function's parameter. */
export const AMBIENT = '\uFDD1';
/** An environment variable whose name says that it holds a credential. */
export const SECRET = '\uFDD2';
/** Harmless filler, such as a date or a process id. It is not a hole: paths treat it as a plain name. */
export const FILLER = '…';

const FIRST_HOLE = 0xfdd0;
const FIRST_SELECTION = 0xfdd3;
const LAST_SELECTION = 0xfdef;
const HOLE = /[\uFDD0-\uFDEF]/;
const HOLES = /[\uFDD0-\uFDEF]/g;
export const SELECTIONS = /[\uFDD3-\uFDEF]/g;

export const hasHole = (text: string): boolean => HOLE.test(text);
export const startsWithHole = (text: string): boolean =>
  text !== '' && text.charCodeAt(0) >= FIRST_HOLE && text.charCodeAt(0) <= LAST_SELECTION;
export const firstHole = (text: string): number => text.search(HOLE);
export const fillHoles = (text: string, filling: string): string =>
  hasHole(text) ? text.replace(HOLES, filling) : text;
export const show = (text: string): string => fillHoles(text, FILLER);

/** One shell word that means this text. */
export const quote = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

/** The hole that stands for any one file of the numbered selection. */
export const selectionHole = (index: number): string =>
  FIRST_SELECTION + index > LAST_SELECTION ? COMPUTED : String.fromCharCode(FIRST_SELECTION + index);
export const selectionIndex = (hole: string): number => hole.charCodeAt(0) - FIRST_SELECTION;

/** Whether the text is one or more selections and nothing else. */
export const isSelections = (text: string): boolean =>
  startsWithHole(text) && /^(?:[\uFDD3-\uFDEF]\s*)+$/.test(text);

const SECRET_VARIABLE =
  /(?:^|_)(?:SECRET|TOKEN|PASSWORD|PASSWD|CREDENTIALS?|APIKEY|PAT)$|_PASS$|(?<!PUBLIC|PUBLISHABLE|CACHE|SORT|PRIMARY)_KEY$|SECRET_|^PGPASSWORD$/;

/** The hole for an environment variable that the call did not set. */
export function environmentHole(name: string): string {
  // The guard inherits the agent's environment, so it also knows a credential by its value.
  const value = process.env[name];
  const isSecret = SECRET_VARIABLE.test(name) || (typeof value === 'string' && findSecrets(value).length > 0);
  return isSecret ? SECRET : AMBIENT;
}
