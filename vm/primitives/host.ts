import { Unreadable } from '../errors.js';
import { MAX_UNICODE_LABEL } from '../limits.js';
import { punycode } from './punycode.js';
import { isAscii, nfc } from './text.js';

/** The `host:port` of a URL, or of a target that is only that. A backslash ends it, as in a browser. */
function authorityOf(target: string): string {
  const scheme = target.indexOf('://');
  // HushSpec reads `a.example/?to=http://b.example` as naming b.example, and every client as naming a.example.
  if (scheme > 0 && /[/\\?#]/.test(target.slice(0, scheme)))
    throw new Unreadable('the target has `://` after its host: start it with a scheme');
  const authority = /^[^/\\?#]*/.exec(scheme < 0 ? target : target.slice(scheme + 3))![0];
  return authority.slice(authority.lastIndexOf('@') + 1);
}

const PLAIN_URL = /^https?:\/\/((?:[a-z\d-]{1,63}\.){0,9}[a-z\d-]{1,63})(?:[/?#]|$)/;

/** The host that a name, `host:port` or URL names, or `undefined` if it is not a valid one. */
export function hostOf(target: string): string | undefined {
  const plain = PLAIN_URL.exec(target);
  if (plain) return plain[1];
  const authority = authorityOf(target.trim());
  if (authority[0] === '[') return /^\[[\da-f:.]+\]/i.exec(authority)?.[0].toLowerCase();
  const host = hostSpelling(authority.replace(/:\d+$/, ''));
  return /^$|[^a-z0-9_.-]|^\.|\.\.|\.$/.test(host) ? undefined : host;
}

/** Lower case, no final dot, and punycode for labels that are not ASCII. Patterns are spelt this way too. */
export function hostSpelling(name: string): string {
  const undotted = name.endsWith('.') ? name.slice(0, -1) : name;
  return isAscii(undotted) ? undotted.toLowerCase() : undotted.split('.').map(asciiLabel).join('.');
}

function asciiLabel(label: string): string {
  const lower = nfc(label.toLowerCase());
  if (isAscii(lower)) return lower;
  const codePoints = Array.from(lower, (character) => character.codePointAt(0)!);
  if (codePoints.length > MAX_UNICODE_LABEL) {
    throw new Unreadable(`a host label has more than ${MAX_UNICODE_LABEL} code points`);
  }
  return `xn--${punycode(codePoints)}`;
}

const SCHEME_PORTS = new Map(Object.entries({ http: 80, https: 443, ws: 80, wss: 443, ftp: 21, ssh: 22 }));

/** The port that a target names or that its scheme implies, else NaN. */
export function portOf(target: string): number {
  const trimmed = target.trim();
  const port = /:(\d+)$/.exec(authorityOf(trimmed))?.[1];
  return Number(port ?? SCHEME_PORTS.get(/^([a-z]+):\/\//i.exec(trimmed)?.[1]?.toLowerCase() ?? ''));
}
