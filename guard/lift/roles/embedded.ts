import { touch } from '../files/touch.js';
import { COMPUTED } from '../holes.js';
import { dumpEnvironment } from '../shell/builtins.js';
import type { Invocation } from '../shell/invoke.js';
import { isKnownCode, runForeign } from '../shell/programs.js';

// The little languages of awk, sed, SQL and Perl one-liners, read just far enough to see whether they leave their own input and output.

const AWK_TOKEN =
  /#.*|"(?:\\.|[^"\\\n])*"|(?<=(?:^|[(,~!{};&|\n])\s{0,8})\/(?:\\.|\[[^\]\n]{0,64}\]|[^/\\\n[]){0,256}\/|\w+|\|\||>[>=]?|[^ \t]/g;

export function readAwk(call: Invocation, program: string): void {
  const { lifting, cwd } = call;
  if (!isKnownCode(lifting, program, 'interpreter_inline')) return;
  const tokens: string[] = program.match(AWK_TOKEN) ?? [];
  const ends = (at: number) => /^[;})\n|]?$/.test(tokens[at] ?? '');
  const literal = (at: number, whole = ends(at + 1)) =>
    whole && /^"[^\\]*"$/.test(tokens[at] ?? '') ? tokens[at]!.slice(1, -1) : COMPUTED;
  let depth = 0;
  let statement = '';
  for (const [at, token] of tokens.entries()) {
    if (token === '(' || token === ')') depth += token === '(' ? 1 : -1;
    else if (/^(?:printf?|getline)$/.test(token)) [statement, depth] = [token, 0];
    else if (/^[;{}\n]$/.test(token) && tokens[at - 1] !== ',') statement = '';
    else if (/^>>?$/.test(token) && statement.startsWith('print') && depth === 0)
      touch(lifting, literal(at + 1), cwd, { access: 'write' });
    else if (token === '<' && statement === 'getline' && depth === 0)
      touch(lifting, literal(at + 1), cwd, { access: 'read' });
    else if (token === 'system') runForeign(lifting, 'shell', literal(at + 2), { cwd });
    else if (token === '|') {
      const command =
        tokens[at + 1] === 'getline'
          ? literal(at - 1, /^[;{(\n]$/.test(tokens[at - 2] ?? ''))
          : literal(at + 1);
      runForeign(lifting, 'shell', command, { cwd, stdin: COMPUTED });
    } else if (token === 'ENVIRON') dumpEnvironment(call);
    else if (token === 'ARGV' || token === '@')
      lifting.unresolved(`awk program that uses ${token}`, ['interpreter_inline']);
  }
}

const SED_SKIPPED = /[\s;{}!,$+~\d\uFDD1…]+|#.*|[:btT][^;\n]*|[aic](?:\\\n|.)*|[dDgGhHlnNpPqQxzF=IM]/y;

/** The index after the next unescaped delimiter. In a pattern, one inside brackets does not count. */
function after(script: string, start: number, delimiter: string, isPattern: boolean): number {
  const bracket = /\[\^?\]?(?:\[:\w+:\]|[^\]\n]){0,256}\]/y;
  for (let at = start; at < script.length; at++) {
    bracket.lastIndex = at;
    if (script[at] === delimiter) return at + 1;
    if (script[at] === '\\') at++;
    else if (isPattern && bracket.test(script)) at = bracket.lastIndex - 1;
  }
  return Infinity;
}

export function readSed({ lifting, cwd }: Invocation, script: string): void {
  if (!isKnownCode(lifting, script, 'interpreter_inline')) return;
  for (let at = 0; at < script.length; ) {
    const command = script[at]!;
    SED_SKIPPED.lastIndex = at;
    if (SED_SKIPPED.test(script)) at = SED_SKIPPED.lastIndex;
    else if (command === '/') at = after(script, at + 1, '/', true);
    else if (command === '\\') at = after(script, at + 2, script[at + 1]!, true);
    else if (command === 's' || command === 'y') {
      const delimiter = script[at + 1]!;
      at = after(script, after(script, at + 2, delimiter, command === 's'), delimiter, false);
      at += /^[gpiImM\d]*/.exec(script.slice(at, at + 16))![0].length;
    } else if (/[rRwW]/.test(command)) {
      const [line] = script.slice(at + 1).split('\n', 1) as [string];
      touch(lifting, line.trim(), cwd, { access: /r/i.test(command) ? 'read' : 'write' });
      at += line.length + 1;
    } else {
      lifting.unresolved(`sed command ${command}`, ['interpreter_inline']);
      return;
    }
  }
}

const SQL_QUERY =
  /^(?:select|show|describe|desc|explain|with|values|pragma|begin|commit|\.(?:tables|schema|indexes|mode|headers?|dump)|\\(?:d\w*|l|x)|ping|m?get|hget(?:all)?|keys|scan|ttl|type|exists|llen|[lz]range|smembers|dbsize|info)\b/i;
const SQL_ESCAPE =
  /\b(?:insert|update|into|copy|load_\w+|(?:read|write)file|setval|pg_(?:read|write|terminate|cancel|drop|reload|promote)\w*|writable_schema|lo_\w+|read_\w+)\b|\\!|\uFDD0/i;
const SQL_LOSS = /\b(?:drop|truncate|delete|flushall|flushdb|dropDatabase|deleteMany)\b/i;

export function readSql({ lifting, name }: Invocation, text: string): void {
  // Where a quote could be escaped, or sit in a comment or a name, strings cannot be told from code.
  const code = /\\'|--|\/\*|#|\$\w*\$|["`]\w*'/.test(text) ? text : text.replace(/'[^']*'/g, "''");
  const statements = code
    .split(/;|\n(?=[.\\])/)
    .map((statement) => statement.trim())
    .filter(Boolean);
  if (SQL_LOSS.test(code))
    lifting.add('delete', name, 'protocol', { tags: ['data_loss'], reversible: false, blast: 100 });
  else if (SQL_ESCAPE.test(code) || !statements.every((statement) => SQL_QUERY.test(statement))) {
    lifting.unresolved(`${name} statement that is not a plain query`, ['interpreter_inline']);
  }
}

// Only Perl can tell Perl's strings from its code, so these are sought in both.
const PERL_REACHES_OUT =
  /(?<![A-Za-z_])(?:system|exec|qx|readpipe|\w*open\w*|unlink|rename|\w*link|mkdir|rmdir|ch(?:mod|own|dir|root)|truncate|utime|kill|fork|syscall|socket|dump|\w*eval\w*|require|use|no|goto|tie|CORE|ARGV|ENV|SIG|INC)\b|`|->|::|\$\^|&\s*[{$]|[@$%*]\s*[{$]\s*[^\w\s]|[@$%*]\{\w*[^\w}]|[@%*]\$|\bdo\b(?!\s*\{)|[^\w\s$@%][a-z]*e[a-z]*e[a-z]*\s*(?:$|[;})]|(?:if|for|and|or|while|unless)\b)/;

/** Whether a Perl one-liner only filters text. */
export const isPlainPerl = (code: string): boolean => code.length < 1000 && !PERL_REACHES_OUT.test(code);
