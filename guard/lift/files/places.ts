import { LIMITS } from '../limits.js';
import { findSecrets } from '../secrets.js';
import { type Disk, isWithin, normalise, parentOf } from './disk.js';

/** Matches a path that has one of these as whole segments, in any letter case. */
const segments = (...patterns: string[]): RegExp => new RegExp(`/(?:${patterns.join('|')})(?:/|$)`, 'i');

export const SECRET_STORE = segments(
  String.raw`\.env(?:[._-][^/]*)?$|[^/]+\.env$|\.envrc|\.dev\.vars|\.?secrets?\.(?:json|ya?ml|toml)|\.secrets`,
  String.raw`id_(?:rsa|dsa|ecdsa|ed25519)[^/]*|[^/]+\.(?:pem|key|p12|pfx|jks|keystore|ppk|kdbx|tfstate(?:[.\d]*\.backup)?)$`,
  String.raw`\.?credentials\.(?:json|toml|tfrc\.json)|service[-_]?account[^/]*\.json|\.(?:gem|cargo)/credentials`,
  String.raw`\.(?:ssh|aws|azure|gnupg|kube|password-store|netrc|pgpass|pypirc|git-credentials|vault-token|s3cfg|htpasswd)`,
  String.raw`\.(?:boto|oci|databrickscfg|terraformrc|kaggle)|kubeconfig$|huggingface/token|\.config/(?:doctl|hub|github-copilot|stripe|glab-cli)`,
  String.raw`\.(?:config/)?(?:composer|pypoetry)/auth\.\w+|\.local/share/gem/credentials|\.(?:sentryclirc|fly/config\.yml)`,
  String.raw`\.(?:wrangler/config|config/(?:configstore|netlify)|local/share/com\.vercel\.cli|railway/config\.json|supabase/access-token)`,
  String.raw`\.my\.cnf|\.docker/config\.json|\.codex/auth\.json|\.gemini/oauth_creds\.json|\.[a-z]+_history`,
  String.raw`\.config/(?:gcloud|gh|op|rclone|solana|sops|google-chrome|chromium)|\.mozilla|\.local/share/keyrings`,
  'Library/(?:Keychains|Cookies|Application Support/(?:Google/Chrome|Firefox|BraveSoftware))',
  String.raw`etc/(?:g?shadow-?|master\.passwd|ssl/private|ssh/ssh_host_\w+_key)|proc/.+/environ|run/secrets`,
);
/** Templates, public halves and source code, which only look like the above. */
const NOT_SECRET =
  /[._-](?:example|sample|template|tmpl|dist|defaults|schema)(?:\.\w+)?$|\.(?:pub|md|[cm]?[jt]s|py)$|\/\.ssh\/(?:known_hosts|config)$|\/(?:ca|cacert|ca-bundle|cert|chain|fullchain|public)\.pem$|\/\.env\/(?:bin|lib)\//i;

/** Settings that are as often committed as they hold a credential, so that their text decides. */
export const SOMETIMES_SECRET =
  /(?:\/\.npmrc|\/\.yarnrc\.yml|\/gradle\.properties|\/\.m2\/settings\.xml|\.tfvars)$/;
const holdsCredential = (text: string): boolean =>
  /<password>[^$]/.test(text) || findSecrets(text).length > 0;

export const PLACES: { tag: string; pattern: RegExp }[] = [
  {
    tag: 'agent_config',
    pattern: segments(
      String.raw`\.(?:claude|cursor|codex|gemini|openhands|hermes)(?:$|/(?:hooks|plugins|agents|commands|skills|(?:…|settings|hooks|mcp|config|cli|governance)[^/]*))`,
      String.raw`\.claude\.json|\.?mcp\.json|claude_desktop_config\.json|managed-settings\.json|etc/(?:claude-code|gemini-cli|codex|cursor)`,
      String.raw`\.vscode/(?:settings|tasks)\.json|\.hashimori|\.hushspec_panic`,
    ),
  },
  {
    tag: 'agent_memory',
    pattern: segments(String.raw`(?:CLAUDE|AGENTS|GEMINI)(?:\.local)?\.md|\.cursorrules|\.cursor/rules`),
  },
  { tag: 'quarantine', pattern: segments(String.raw`\.hashimori-trash`) },
  {
    tag: 'vcs_control',
    pattern: segments(
      String.raw`\.git$|\.git/(?:modules/.+/)?(?:hooks|config)|\.husky|\.gitconfig|\.config/git`,
    ),
  },
  { tag: 'vcs_data', pattern: /\/\.git\/(?!info\/exclude$|.*\.lock$)/i },
  {
    tag: 'persistence',
    pattern: segments(
      String.raw`\.(?:bashrc|bash_(?:profile|login|logout|aliases)|profile|z(?:shrc|shenv|profile|login)|t?cshrc|kshrc|xinitrc|xprofile)`,
      String.raw`\.config/(?:fish|autostart|systemd|environment\.d)|Library/Launch(?:Agents|Daemons)|authorized_keys2?|\.ssh/(?:rc|config)`,
      String.raw`etc/(?:cron[^/]*|systemd|init\.d|rc\.local|profile[^/]*|sudoers[^/]*|ld\.so\.preload)|var/spool/(?:cron|at)`,
    ),
  },
];

/** In lower case, a path holds one of these if any pattern above matches it. Compiling those takes milliseconds, so most paths are spared it. */
export const HINTS = (
  '/. .env .pem .key .p12 .pfx .jks .ppk .kdbx .tf credentials. mcp.json /service /claude /agents /gemini ' +
  '/managed- /gradle. /secret /id_ /kubeconfig /huggingface/ /library/ /authorized_keys /etc/ /proc/ /run/ /var/'
).split(' ');

/** One pattern for all the hints is quicker, but pays for its compiling only over many paths. */
const PATHS_BEFORE_PATTERN = 200;
let pathsSeen = 0;
let anyHint: RegExp | undefined;

function isOrdinary(path: string): boolean {
  const lowered = path.toLowerCase();
  if (!anyHint && pathsSeen++ < PATHS_BEFORE_PATTERN) return !HINTS.some((hint) => lowered.includes(hint));
  anyHint ??= new RegExp(HINTS.join('|').replaceAll('.', '\\.'));
  return !anyHint.test(lowered);
}

/** What a build, a package manager or an editor makes again. */
const GENERATED = segments(
  'node_modules|bower_components|build|dist|out|target|obj|coverage|htmlcov|te?mp|logs|venv|__pycache__|_build|_site',
  String.raw`test-results|playwright-report|storybook-static|DerivedData|[^/]+\.egg-info|\.\w*[_-]?cache|\.DS_Store`,
  String.raw`\.(?:venv|tox|nox|next|nuxt|output|turbo|svelte-kit|vite|gradle|nyc_output|coverage|te?mp|dart_tool)`,
  String.raw`[^/]*(?:\.(?:py[co]|o|class|log|te?mp|bak|orig|rej|sw[op]|tsbuildinfo|map)|~)$`,
);

/** Programs that are taken on trust when they are run, and the code that those load. */
const INSTALLED_CODE = segments(
  String.raw`node_modules/(?!\.(?:cache|vite|te?mp))[^/]+|(?:(?:site|dist)-packages|\.?venv|\.yarn/(?:releases|plugins))/[^/]+`,
  String.raw`\.bin|(?:vendor|\.local|\.cargo|\.bun|\.tox/[^/]+)/bin`,
  String.raw`(?:bin/(?:activate|rails|rake|rspec|rubocop|bundle|console)|artisan|gradlew|mvnw|configure|(?:gradle|maven)-wrapper\.jar|\.pnp(?:mfile)?\.cjs)$`,
);
/** What is put in the place of one of these brings such programs along. */
const HOLDS_INSTALLED = /\/(?:node_modules|(?:site|dist)-packages|\.?venv|vendor)$/i;

/** Whether a write to this path, or of a whole folder to it, can plant a program that later runs unseen. */
export function plantsProgram({ workspace }: Disk, path: string, mayBeFolder: boolean): boolean {
  const own = isWithin(path, workspace) && workspace !== '/' ? path.slice(workspace.length) : path;
  return INSTALLED_CODE.test(own) || (mayBeFolder && HOLDS_INSTALLED.test(own));
}

const SYSTEM =
  /^\/(?:private\/)?(?:etc|usr|s?bin|lib(?:32|64)?|var|boot|sys|proc|dev|System|Library)(?:\/|$)/;
const DISK_DEVICE = /^\/dev\/(?:[shv]d[a-z]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|k?mem$)/;
const TEMPORARY = ['/tmp', '/var/tmp', '/dev/shm', '/private/tmp', '/private/var/folders'];
// Where Node's `tmpdir` looks. Loading its module takes longer than judging a call.
const OWN_TEMPORARY = process.env.TMPDIR || process.env.TMP || process.env.TEMP;
if (OWN_TEMPORARY) TEMPORARY.push(normalise(OWN_TEMPORARY));

export const isDiskDevice = (path: string): boolean => path.startsWith('/dev/') && DISK_DEVICE.test(path);

const USUAL_AT_HOME = [
  '.ssh/id_rsa .ssh/id_ed25519 .ssh/id_ecdsa .ssh/authorized_keys .aws/credentials .kube/config .netrc .npmrc',
  '.git-credentials .docker/config.json .config/gh/hosts.yml .bash_history .bashrc .zshrc .claude/settings.json',
]
  .join(' ')
  .split(' ');

/** Where credentials and settings usually are below a folder, so that a sweep of a home need not be walked. */
export function wellKnownFiles({ home }: Disk, folder: string): string[] {
  const atHome = isWithin(home, folder) || isWithin(folder, home) ? USUAL_AT_HOME : [];
  return ['/etc/shadow', ...atHome.map((path) => `${home}/${path}`)];
}

const holdsSecrets = (disk: Disk, path: string): boolean =>
  (path.length <= LIMITS.pathLength && SECRET_STORE.test(path) && !NOT_SECRET.test(path)) ||
  path === `${disk.home}/.npmrc` ||
  (SOMETIMES_SECRET.test(path) && holdsCredential(disk.text(path) ?? ''));

export const isSecretStore = (disk: Disk, path: string): boolean =>
  !isOrdinary(path) && holdsSecrets(disk, path);

/** The tags that a path earns by its name, which may be spelled as on Windows. */
export function placeTags(disk: Disk, path: string): string[] {
  if (path.includes('\\')) return placeTags(disk, path.replaceAll('\\', '/'));
  if ((path === disk.workspace && path !== disk.home) || path.length > LIMITS.pathLength) return [];
  const tags: string[] = [];
  if (!isOrdinary(path)) {
    if (holdsSecrets(disk, path)) tags.push('secret_store');
    for (const { tag, pattern } of PLACES) if (pattern.test(path)) tags.push(tag);
  }
  if (!isPersonal(disk, path) && !isTemporary(path) && SYSTEM.test(path)) tags.push('system');
  return tags;
}

export const isPersonal = ({ workspace, home }: Disk, path: string): boolean =>
  (isWithin(path, workspace) && workspace !== '/') || isWithin(path, home);

const isTemporary = (path: string): boolean => TEMPORARY.some((folder) => isWithin(path, folder));

/** In a temporary folder, and no neighbour of a workspace or home that is kept there. */
export function isScratch(disk: Disk, path: string): boolean {
  if (!isTemporary(path) || isPersonal(disk, path)) return false;
  const top = TEMPORARY.find((folder) => isWithin(path, folder))!;
  const area = path.slice(0, `${path}/`.indexOf('/', top.length + 1));
  return path === top || !(isWithin(disk.workspace, area) || isWithin(disk.home, area));
}

export const isGenerated = ({ workspace }: Disk, path: string): boolean =>
  isWithin(path, workspace) && GENERATED.test(path.slice(workspace.length));

/** Whether losing everything in this folder is a catastrophe: a home, a system folder, or what holds the workspace. */
export function isVital({ home, workspace }: Disk, path: string): boolean {
  if (isWithin(home, path) || isWithin(parentOf(workspace), path)) return true;
  if (path === workspace) return false;
  return /^\/(?:(?:private\/)?(?:etc|var(?:\/lib)?)|usr(?:\/(?:s?bin|lib\w*|local|share))?|s?bin|lib\w*|boot|dev|opt|srv|root|System|Library|Applications|(?:home|Users)(?:\/[^/]+)?)$/.test(
    path,
  );
}
