import { hasHole } from '../holes.js';

const SEEKS_SECRETS = /secret|passw|credential|(?:api|_|private ).?key|_token|^(?:key|token)$/i;

/** The longest run of plain text in one alternative of a regular expression, whatever its dialect. */
function requiredText(alternative: string): string {
  const runs = alternative.split(/\\?.\\?(?:[?*]|\{[^}]*\})|\\.|[.+^$()]/s);
  return runs.reduce((longest, run) => (run.length > longest.length ? run : longest), '');
}

const PLAIN_WORDS = /^[\w /-]+$/;
/** Optional groups, escapes that spell text in other ways, and an alternative between brackets, which would be lost with them. */
const HARD_TO_READ = /\)\\?[?*{]|\(\?|\\[xuopPcNQ\d]|\].*[|\n].*\]/s;

/** For each way that a search can match, some text that the match must hold. Nothing if it could match any line. */
export function needles(patterns: string[]): string[] | undefined {
  const required: string[] = [];
  for (const pattern of patterns) {
    if (pattern.length > 1000 || hasHole(pattern) || SEEKS_SECRETS.test(pattern)) return undefined;
    if (PLAIN_WORDS.test(pattern)) required.push(pattern.toLowerCase());
    else if (HARD_TO_READ.test(pattern)) return undefined;
    else
      for (const alternative of pattern.replace(/\\?\[.*\]/s, '.').split(/\\?\||\n/))
        required.push(requiredText(alternative).toLowerCase());
  }
  return required.length === 0 || required.includes('') ? undefined : required;
}

/** Whether a search for these needles could print anything of a file with this text. */
export function couldPrint(sought: string[], text: string): boolean {
  const lowered = text.toLowerCase();
  return hasHole(text) || sought.some((needle) => lowered.includes(needle));
}
