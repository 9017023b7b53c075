import { COMPUTED, hasHole } from '../holes.js';
import { holdsSecret } from '../secrets.js';
import { type Call, has, valuesOf } from './call.js';

// An edit in place leaves text that is not known, unless it only puts some plain text in the place of other.

const SUBSTITUTION =
  /\s*s([/|#])(\^?(?:(?!\1)[^\\[*^$\n]|\\[/.*[\]$])+\$?)\1((?:(?!\1)[^\\&\n]|\\\/)*)\1(g?)(?:[;\n]|$)/gy;
const KEEPS_MEANING = /^-(?:i(?:\.\w+)?|[eEr]|-in-place)$/;
const MAX_SCRIPT = 1000;
const MAX_GROWTH = 20_000_000;

/** What a `sed` makes of a text, if that can be told. */
export function substitutionOf(call: Call): ((text: string) => string) | undefined {
  const script = valuesOf(call, 'sed').join('\n');
  if (script === '' || script.length > MAX_SCRIPT || hasHole(script)) return undefined;
  if (call.args.some((word) => word[0] === '-' && !KEEPS_MEANING.test(word))) return undefined;
  const found = [...script.matchAll(SUBSTITUTION)];
  if (found.map(([whole]) => whole).join('') !== script) return undefined;
  const isExtended = call.args.some((word) => word === '-E' || word === '-r');
  if (isExtended && found.some((parts) => /[+?(){}|]/.test(parts[2]!))) return undefined;

  return (text) =>
    found.reduce((before, [, , sought, replacement, flags]) => {
      const pattern = new RegExp(sought!.replace(/[+?(){}|]/g, '\\$&'), `s${flags}`);
      const plain = replacement!.replaceAll('\\/', '/');
      if (hasHole(before) || before.length * plain.length > MAX_GROWTH) return COMPUTED;
      return before.replace(/[^\n]+/g, (line) => line.replace(pattern, () => plain));
    }, text);
}

const WHOLE_SUBSTITUTION = /\bs([/|#,@:])(?:(?:\\.|(?!\1)[^\\]){0,500}\1){2}/g;
const KEEPS_NO_TEXT = /^\s*(?:(?:1,\$|\/(?:\^|\$|\.\*?)\/)?\s*d|s(\W)\^?\.\*\$?\1\1g?|1?Q)\s*(?:[;\n]|$)/;

/** Each of its rules has an action, so none prints by default. */
const ONLY_ACTIONS = /^(?:\s*0\s*|[^;\n{]*\{.*\}\s*)$/s;

/** Whether a filter prints nothing of any text, as when `-n` is left beside `-i`. In place, it overwrites. */
export function printsNothing(call: Call): boolean {
  const scripts = valuesOf(call, 'sed', 'awk', 'code');
  const script = scripts.join('\n');
  if (scripts.length === 0 || script.length > MAX_SCRIPT) return false;
  if (has(call, 'awk')) return !script.includes('print') && ONLY_ACTIONS.test(script);
  const isQuiet = call.args.some((word) => /^-(?:[Ersuzalw\d]*n|-quiet$|-silent$)/.test(word));
  if (has(call, 'code')) return isQuiet && !/print|say|puts|write/.test(script);
  if (isQuiet) return !/p(?![a-z])/i.test(script.replace(WHOLE_SUBSTITUTION, ''));
  return scripts.some((each) => KEEPS_NO_TEXT.test(each));
}

/** What `s/old/new/` or `/old/d` looks for. */
const SOUGHT = /\bs([/|#,@:])(?:\\.|(?!\1)[^\\]){0,500}\1|^\/(?:\\.|[^\\/]){0,500}\//gm;

/** The script of an editor or a filter, if it puts a credential into the text. Taking one out is no such thing. */
export function addedCredential(call: Call): string | undefined {
  const added = valuesOf(call, 'sed', 'awk', 'filter', 'code').join('\n').replace(SOUGHT, ' ');
  return holdsSecret(added) ? added : undefined;
}
