import type { HereDoc, Redirection } from 'unbash';
import { from } from '../files/disk.js';
import { touch } from '../files/touch.js';
import type { Use } from '../files/use.js';
import { COMPUTED, hasHole } from '../holes.js';
import { doubtful } from './printing.js';
import type { Scope } from './scope.js';
import { expandQuoted, expandText, expandWord } from './words.js';

function hereDocument(scope: Scope, { body, operator, delimiter }: HereDoc): string {
  const unescaped = () => (delimiter?.quoted ? body.text : body.text.replace(/\\(?:\n|([$`\\]))/g, '$1'));
  const text = body.parts ? expandQuoted(scope, body.parts) : unescaped();
  return operator === '<<-' ? text.replace(/^\t+/gm, '') : text;
}

/** The number of the open stream that a redirection names, if it names no file. */
function streamOf(operator: string, target: string): string | undefined {
  if (operator.endsWith('&') && /^(?:\d+-?|-)$/.test(target)) return target.replace(/(?<=\d)-/, '');
  if (operator[0] === '<' || !target.startsWith('/dev/')) return undefined;
  return target === '/dev/stdout'
    ? '1'
    : target === '/dev/stderr'
      ? '2'
      : /^\/dev\/fd\/(\d)$/.exec(target)?.[1];
}

/** Runs a command under its redirections, and returns what is left of its output. */
export function redirected(
  scope: Scope,
  redirects: readonly Redirection[],
  stdin: string | undefined,
  run: (stdin?: string) => string,
): string {
  const { lifting, folders } = scope;
  const open = (path: string, use: Use) => {
    for (const cwd of folders) touch(lifting, path, cwd, use);
  };
  const outputs: { path: string; access: 'write' | 'edit'; standard: boolean }[] = [];
  /** Where standard output is sent by number, and whether another stream is sent to it. */
  let diverted: string | undefined;
  let gathers = false;
  /** If a file cannot be opened, the command is not run and prints nothing. */
  let mayFail = false;

  for (const redirect of redirects) {
    const { operator, descriptor } = redirect;
    if (redirect.type === 'HereDoc') stdin = hereDocument(scope, redirect);
    else if (!redirect.target) continue;
    else if (redirect.type === 'HereString') stdin = `${expandText(scope, redirect.target)}\n`;
    else {
      for (const path of expandWord(scope, redirect.target)) {
        if (operator === '<&') stdin = COMPUTED;
        const standard = !descriptor || (descriptor.type === 'FileDescriptor' && descriptor.value === 1);
        const stream = streamOf(operator, path);
        if (stream !== undefined) {
          if (operator[0] !== '<' && standard && stream !== '1') diverted = stream;
          gathers ||= stream === '1';
          continue;
        }
        mayFail ||= path !== '/dev/null';
        if (operator[0] === '<') {
          open(path, { access: 'read' });
          stdin = path === '/dev/null' ? '' : (lifting.disk.writtenText(from(scope.cwd, path)) ?? COMPUTED);
        }
        gathers ||= operator.includes('&');
        if (operator !== '<')
          outputs.push({
            path,
            access: operator.endsWith('>>') || operator === '<>' ? 'edit' : 'write',
            standard,
          });
      }
    }
  }

  const { diversions } = lifting;
  const printed = run(stdin);
  const output = gathers && lifting.diversions > diversions ? COMPUTED + printed : printed;
  const { writes } = lifting.disk;
  const before = writes.count;
  for (const { path, access, standard } of outputs)
    open(path, { access, content: standard ? output : undefined });
  // When one redirection fails, those after it are not made.
  const isOnlyFile = redirects.filter(({ type }) => type === 'Redirect').length === 1;
  if (
    isOnlyFile &&
    folders.length === 1 &&
    outputs.length === 1 &&
    !hasHole(outputs[0]!.path + scope.cwd) &&
    writes.count === before + 1
  )
    writes.vouch();
  if (diverted) {
    lifting.diversions++;
    return redirects.length === 1 && (diverted === '2' || diverted === '-') ? '' : COMPUTED;
  }
  return outputs.some(({ standard }) => standard) ? '' : mayFail ? doubtful(output) : output;
}
