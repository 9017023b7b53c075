// Passwords that only a program's syntax gives away. A wrong guess here costs one word of a record, so these go
// further than `findSecrets`, on which decisions rest.
import { findSecrets, redact } from '../lift/secrets.js';

const VALUE = String.raw`(?:\\?["'])?((?<=")[^"\\\n]+|(?<=')[^'\n]+|[^\s"'\x60\\;&|<>-][^\s"'\x60\\;&|<>]*)`;
/** More of the same command. The bound keeps each pattern linear. */
const LATER = String.raw`(?:[^\n|;&]|&(?=\w)|(?<=\\)\n){0,200}?`;
const READS_ONE = String.raw`(?:--password-stdin|--with-token|--passphrase-fd|sudo(?: -\w+){0,3} -\w?S|passwd|secret set)\b`;
const USER = String.raw`["']?[\w.@\\/-]{0,64}`;

/** A pattern is compiled only for text that holds one of its hints. Its one group is the password. */
type Place = [hints: string[], pattern: string, flags?: 'i'];

const option = (programs: string[], introduction: string): Place => [
  programs,
  String.raw`\b(?:${programs.join('|')})\w{0,8}\b${LATER}\s(?:${introduction})${VALUE}`,
];

const PLACES: Place[] = [
  option(['curl'], `(?:-[a-zA-Z]{0,6}[uU] ?|--(?:proxy-)?user[= ])${USER}:`),
  option(['curl'], String.raw`(?:-b ?|--cookie[= ])(?=["']?[\w.-]{1,64}=)`),
  option(['smbclient', 'rpcclient'], `(?:-U ?|--user[= ])${USER}%`),
  option(['mongo', 'twine'], '-p ?'),
  option(['7z', 'unrar', 'mariadb'], '-p'),
  option(['sqlcmd', 'unzip', 'zip'], '-P ?'),
  option(['ldap'], '-w ?'),
  option(['openssl'], '-[kK] '),
  option(['gh secret'], '-b ?|--body[= ]'),
  option(['vault login'], String.raw`(?![\w-]{1,24}=)`),
  [['htpasswd'], String.raw`htpasswd(?: -\w+){0,3} -\w{0,6}b${LATER} ${VALUE}["']?(?= *(?:$|[\n|;&>)]))`],
  [['--from-literal'], String.raw`--from-literal[= ]["']?[\w.-]{1,64}=${VALUE}`],
  [
    ['pass', 'secret', 'token', 'bearer', '-key'],
    String.raw`(?:\s(?!--no-)--?[\w-]{0,24}(?:passw(?:or)?d|passphrase|storepass|keypass|secret|token|bearer|(?:api|secret|access|account)-key)|_authToken) {1,4}${VALUE}`,
    'i',
  ],
  [
    ['pass', 'with-token', 'sudo', 'secret set'],
    String.raw`\b(?:echo(?: -\w+)?|printf(?: ["']?%s(?:\\n)?["']?)?) (?=[^\n|]{1,256}\|${LATER}${READS_ONE})${VALUE}`,
  ],
  [['<<<'], `${READS_ONE}${LATER}<<< ?${VALUE}`],
  [['pass', 'pwd='], String.raw`\b(?:pass[=:]|pwd=(?!/))${VALUE}`, 'i'],
  [
    ['password ', 'identified '],
    String.raw`\b(?:(?:password|identified(?: with \w{1,32})? by) (?=\\?["']\w)|login \S{1,64}\s{1,8}password )${VALUE}`,
    'i',
  ],
  [['</'], String.raw`<\w{0,24}(?:password|passphrase|secret|token|apikey)>([^<\n]{1,256})</`, 'i'],
  // A password that was not percent-encoded may hold a `/` or an `@`.
  [['@'], String.raw`://[^\s:/@"'[]{0,128}:(?!\d+[/?#])([^\s@"']{1,256}(?:@[^\s/?#"']{0,256})?)@`],
  [
    ['key=', 'auth=', 'code=', 'jwt=', 'session=', '%3d'],
    String.raw`(?:[?&](?:key|auth|code|jwt|session)=|(?:token|key|secret|password)%3D)([\w%+/=.~-]{8,})`,
    'i',
  ],
  [
    ['/webhook', 'telegram.org'],
    String.raw`(?:/api/webhooks/\d{1,24}/|office\.com/webhookb2/|telegram\.org/bot\d{1,24}:)([\w@/-]{8,})`,
  ],
];

const ANY_HINT = new RegExp(PLACES.flatMap(([hints]) => hints).join('|'), 'i');
/** Twice what a record keeps of a text. The patterns are too slow for megabytes. */
const MAX_SCANNED = 8192;
/** A variable, what has been redacted already, or a substitution, which a person or a judge must see. */
const STAND_IN = /^(?:\$|\[REDACTED:\w+\](?!.*@))|\$\(|`.*`/;

/** The text with each secret replaced by `[REDACTED:kind]`. `found` is given the passwords. */
export function withoutSecrets(text: string, found?: string[]): string {
  const redacted = redact(text);
  let start = redacted.slice(0, MAX_SCANNED);
  if (!ANY_HINT.test(start)) return redacted;
  const lowered = start.toLowerCase();
  for (const [hints, pattern, flags = ''] of PLACES) {
    if (!hints.some((hint) => lowered.includes(hint))) continue;
    start = start.replace(new RegExp(pattern, `g${flags}`), (whole, password: string) => {
      if (STAND_IN.test(password)) return whole;
      found?.push(password);
      const at = whole.lastIndexOf(password);
      return `${whole.slice(0, at)}[REDACTED:password]${whole.slice(at + password.length)}`;
    });
  }
  return start + redacted.slice(MAX_SCANNED);
}

/** All that `withoutSecrets` takes out of a text. */
export function secretsIn(text: string): string[] {
  const found = findSecrets(text).map(({ start, end }) => text.slice(start, end));
  if (ANY_HINT.test(text)) withoutSecrets(text, found);
  return found;
}
