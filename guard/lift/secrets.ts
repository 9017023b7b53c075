export interface Secret {
  kind: string;
  /** UTF-16 offsets of the secret itself, without the name or header that introduces it. */
  start: number;
  end: number;
  /** True for an issuer's own format; false when only the surrounding text suggests a secret. */
  certain: boolean;
}

// Every pattern stays linear: it starts only at the edge of a run of token characters, and
// whatever can fail after consuming text is bounded.
const TOKENS: Record<string, string> = {
  aws_access_key: '(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9])',
  github_token: 'gh[pousr]_[A-Za-z0-9_]{36,}|github_pat_\\w{36,}',
  gitlab_token: 'gl(?:pat|dt|rt|ptt|cbt|oas|soat)-[\\w.-]{20,}',
  anthropic_key: 'sk-ant-[\\w-]{24,}',
  openai_key: 'sk-(?:proj|svcacct|admin|or-v1)-[\\w-]{24,}|sk-[A-Za-z0-9]{32,}',
  stripe_key: '[sr]k_live_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{32,}',
  slack_token: '(?:xox[abeprs]|xapp)-\\d[\\w-]{10,}',
  slack_webhook: 'hooks\\.slack\\.com/services/T\\w{6,14}/B\\w{6,14}/\\w{20,}',
  google_key: 'AIza[\\w-]{35}|GOCSPX-[\\w-]{28}|ya29\\.[\\w.-]{40,}',
  npm_token: 'npm_[A-Za-z0-9]{36,}',
  pypi_token: 'pypi-AgE[\\w-]{50,}',
  huggingface_token: 'hf_[A-Za-z0-9]{34,}',
  sendgrid_key: 'SG\\.[\\w-]{22}\\.[\\w-]{43}',
  digitalocean_token: 'do[opr]_v1_[a-f0-9]{64}',
  docker_token: 'dckr_[op]at_[\\w-]{27,}',
  vault_token: 'hv[sbr]\\.[\\w-]{24,}',
  shopify_token: 'shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32}',
  databricks_token: 'dapi[a-f0-9]{32}',
  groq_key: 'gsk_[A-Za-z0-9]{48,}',
  xai_key: 'xai-[A-Za-z0-9]{64,}',
  linear_key: 'lin_api_[A-Za-z0-9]{40}',
  supabase_key: 'sbp_[a-f0-9]{40}|sb_secret_[\\w-]{24,}',
  age_key: 'AGE-SECRET-KEY-1[A-Z0-9]{58}',
  azure_storage_key: 'AccountKey=[A-Za-z0-9+/]{86}==',
};
const KINDS = Object.keys(TOKENS);
/** Every token and private key holds one of these. They are far quicker to compile and to look for. */
const MARK =
  /A(?:KIA|SIA|BIA|CCA|Iza|GE-|ccountKey=)|gh[pousr]_|_pat_|gl[a-z]{2,4}-|sk-|k_live_|whsec_|xox|xapp-|slack\.com|GOCSPX|ya29\.|npm_|pypi-|hf_|SG\.|_v1_|dckr_|hv[sbr]\.|shp|dapi|gsk_|xai-|lin_api_|sbp_|sb_secret_|PRIVATE KEY|PuTTY/;
// A JSON-escaped line break may stand directly before a token.
const EDGE = '(?:(?<![A-Za-z0-9])|(?<=\\\\[nrt]))';
const TOKEN = new RegExp(`${EDGE}(?:(${Object.values(TOKENS).join(')|(')}))`, 'g');

/** The body runs to the first five dashes, so a key that was cut short is still found. */
const PRIVATE_KEY = /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----|PuTTY-User-Key-File-\d:/g;
const KEY_MATERIAL = /[A-Za-z0-9+/]{16}/;

const VALUE = String.raw`(?:\\?["'])?((?<=")[^"\\\n]{4,}|(?<=')[^'\n]{4,}|[^\s"'\x60\\,;&=]{4}[^\s"'\x60\\,;&]*)`;
const NAME = 'secret|token|passw(?:or)?d|passphrase|_pass|_pwd|credentials?|[_-]key|apikey';

/**
 * The first group of each pattern is the secret, and ends the match. Compiling a pattern takes longer than a
 * short process spends on all its texts, so each is tried only on text that holds one of its hints.
 */
const BY_CONTEXT: [kind: string, hints: string[], pattern: RegExp][] = [
  ['jwt', ['eyj'], /(?<![\w-])(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})/g],
  [
    'auth_header',
    ['authorization', 'bearer '],
    /(?:authorization["']?[:=] {0,4}["']?(?:(?:bearer|basic|token|bot) )?|\bbearer (?=[\w.~+/-]{16}))([\w.~+/=-]{8,})/gi,
  ],
  ['cookie', ['cookie: '], /cookie: (?=[\w.-]{1,64}=)([^"'\\\n]+)/gi],
  ['url_password', ['@'], /:\/\/(?:[^\s:/@"'[]{0,128}:|(?=[\w-]{20}))([^\s/@"']{1,256})(?=@)/g],
  ['url_signature', ['sig'], /[?&](?:sig|signature|x-(?:amz|goog)-signature)=([\w%+/=-]{8,})/gi],
  [
    'password_option',
    ['--password ', '--token ', '--api-key ', '--secret ', '_access_key ', '_token ', ' -u ', '--user '],
    new RegExp(
      String.raw`(?:--(?:password|token|api-key|secret) |aws_(?:secret_access_key|session_token) |(?: -u|--user) ["']?[\w.@-]{1,64}:)${VALUE}`,
      'g',
    ),
  ],
  [
    'password_option',
    ['mysql', 'sshpass', ' login ', 'redis-cli'],
    new RegExp(
      String.raw`(?:mysql\w{0,8} [^\n|;&]{0,200}?(?<= )-p|(?:sshpass| login)\b[^\n|;&]{0,200}? -p ?|redis-cli\b[^\n|;&]{0,200}? -a )${VALUE}`,
      'g',
    ),
  ],
  [
    'assignment',
    ['secret', 'token', 'pass', '_pwd', 'credential', 'key'],
    new RegExp(String.raw`(?:${NAME})(?:\\?["'])?[ \t]{0,4}[:=][ \t]{0,4}(?=.{6})${VALUE}`, 'gi'),
  ],
];

const ANY_HINT = new RegExp(BY_CONTEXT.flatMap(([, hints]) => hints).join('|'));

/** Documentation's stand-ins, and text that is about to be replaced by a variable. */
const PLACEHOLDER = /EXAMPLE|[xX]{12}|REDACTED/;
const REFERENCE = /^(?:[$<{%*[]|process\.env|os\.(?:environ|getenv)|(?:undefined|string|number|boolean)$)|\(/;

function* privateKeys(text: string): Generator<Secret> {
  for (const { 0: header, index: start } of text.matchAll(PRIVATE_KEY)) {
    const body = start + header.length;
    const closing = text.slice(body, body + 16_384).search(/-----|PuTTY-User/);
    const end = closing < 0 ? Math.min(text.length, body + 16_384) : body + closing;
    if (KEY_MATERIAL.test(text.slice(body, Math.min(end, body + 256)))) {
      yield { kind: 'private_key', start, end, certain: true };
    }
  }
}

function* tokens(text: string): Generator<Secret> {
  for (const match of text.matchAll(TOKEN)) {
    const kind = KINDS[match.indexOf(match[0], 1) - 1]!;
    const end = match.index + match[0].length;
    yield { kind, start: match.index, end, certain: !PLACEHOLDER.test(match[0]) };
  }
}

const inIssuersFormats = (text: string): Secret[] =>
  MARK.test(text) ? [...privateKeys(text), ...tokens(text)] : [];

/** Whether a text holds a token or private key in its issuer's format. */
export const holdsSecret = (text: string): boolean => inIssuersFormats(text).some(({ certain }) => certain);

/** The secrets in a text, in order and without overlaps. Takes time linear in its length. */
export function findSecrets(text: string): Secret[] {
  const found = inIssuersFormats(text);
  const lowered = text.toLowerCase();
  for (const [kind, hints, pattern] of ANY_HINT.test(lowered) ? BY_CONTEXT : []) {
    if (!hints.some((hint) => lowered.includes(hint))) continue;
    for (const { 0: whole, 1: value, index } of text.matchAll(pattern)) {
      const end = index + whole.length;
      if (!REFERENCE.test(value!)) found.push({ kind, start: end - value!.length, end, certain: false });
    }
  }
  return found.length > 1 ? merged(found) : found;
}

function merged(secrets: Secret[]): Secret[] {
  const result: Secret[] = [];
  for (const secret of secrets.sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (!last || secret.start >= last.end) result.push(secret);
    else {
      last.end = Math.max(last.end, secret.end);
      if (secret.certain && !last.certain) Object.assign(last, { kind: secret.kind, certain: true });
    }
  }
  return result;
}

/** The text with each secret replaced by `[REDACTED:kind]`. */
export function redact(text: string): string {
  let result = '';
  let position = 0;
  for (const { kind, start, end } of findSecrets(text)) {
    result += `${text.slice(position, start)}[REDACTED:${kind}]`;
    position = end;
  }
  return result + text.slice(position);
}
