import type { CommandDescription, CommandTable } from './description.js';

export const LOSES_DATA: CommandDescription = { tags: ['data_loss'] };
const CHANGES_REMOTE: CommandDescription = { tags: ['remote_change'], uploads: true };
export const PRINTS_SECRET: CommandDescription = { tags: ['prints_secret'] };

const CLIENT_OPTIONS = {
  '-f --filename --server --endpoint-url --kube-apiserver': 'input',
  '-out --output-file': 'output',
  '-chdir': 'folder',
  '-n --namespace --context --kube-context --kubeconfig --profile --region --project --name --output': 'text',
} as const;

/** A client for remote infrastructure, as it looks at a service and as it changes it. */
function clientOf(service: string) {
  const looks: CommandDescription = {
    operands: 'input*',
    options: CLIENT_OPTIONS,
    implied: { host: service },
  };
  const changes = { ...looks, ...CHANGES_REMOTE };
  /** Any subcommand that is not listed is a change. */
  const only = (names: string, more?: CommandTable): CommandDescription => ({
    options: CLIENT_OPTIONS,
    subcommands: { [names]: looks, '*': changes, ...more },
  });
  return { looks, changes, only };
}

const ONLY_LOOKS: CommandDescription = { tags: [], uploads: false };
const FETCHES_SECRET: CommandDescription = { ...PRINTS_SECRET, uploads: false };
const REHEARSES = { '--dry-run': ONLY_LOOKS };

const SECRETS = '[Ss]ecret [Ss]ecrets [Ss]ecret[/,.]* [Ss]ecrets[/,.]* *,[Ss]ecret* *SECRET*';

function kubectl(): CommandDescription {
  const { looks, changes, only } = clientOf('cluster');
  return only(
    'logs top explain version status diff kustomize wait events cluster-info api-resources api-versions',
    {
      // The usual table has only names and sizes.
      get: {
        ...looks,
        options: { ...CLIENT_OPTIONS, '-o --template': 'text' },
        when: {
          [SECRETS]: { when: { '-o --output --template -v --v': PRINTS_SECRET } },
          '--raw': PRINTS_SECRET,
        },
      },
      describe: { ...looks, when: { [SECRETS]: PRINTS_SECRET } },
      'port-forward': { ...looks, when: { '--address': changes } },
      'apply create': { ...changes, when: { ...REHEARSES, '^secret ^token': changes } },
      config: only('current-context get-contexts get-clusters', {
        view: { ...looks, when: { '--raw --flatten': PRINTS_SECRET } },
      }),
      'rollout auth': only('status history can-i whoami'),
    },
  );
}

function helm(): CommandDescription {
  const { changes, only } = clientOf('cluster');
  return only('version list ls status history search show template lint diff dependency repo', {
    get: only('notes metadata'),
    'install upgrade': { ...changes, when: REHEARSES },
  });
}

function provisioner(): CommandDescription {
  const { looks, changes, only } = clientOf('cloud-provider');
  const when = { '-json --show-secrets': PRINTS_SECRET };
  return only('validate fmt list ls version providers graph synth diff', {
    'plan preview show': { ...looks, when },
    init: { ...looks, when: { '-migrate-state -force-copy': changes } },
    'state workspace stack': { ...only('list ls', { show: { ...looks, when } }), when },
  });
}

/** With none of the words that only look, a cloud's command is a change. */
const cloud = (when: CommandDescription['when']): CommandDescription => ({
  ...clientOf('cloud-provider').changes,
  when,
});

/** What is listed or shown under one of these names is a credential. */
const SHOWS_KEYS = {
  'key keys list-keys api-keys credential appsettings': PRINTS_SECRET,
  keyvault: { when: { 'secret certificate': PRINTS_SECRET } },
};

/** Where the verb may stand anywhere, an argument could pass for one that looks. So those that change are listed too. */
const ANY_VERB = {
  'ls list list-* describe describe-* show status logs version whoami get-value get-iam-policy': {
    ...ONLY_LOOKS,
    when: SHOWS_KEYS,
  },
  'print-*-token get-access-token *connection-string*': FETCHES_SECRET,
  'delete* destroy remove rm rb apply deploy create* put* update* set* exec* call invoke ssh cp sync mv scale patch':
    CHANGES_REMOTE,
  'replace edit install uninstall upgrade rollback promote restart reset import publish purge* stop* start* modify*':
    CHANGES_REMOTE,
};

const database = (operands: string, statement: string): CommandDescription => ({
  operands,
  options: {
    [statement]: 'sql',
    '-h --host': 'host',
    '-U -u -d -p -P -D -n --user --dbname --port': 'text',
    '-o --output': 'write',
    '-f --file -init': 'read',
  },
  implied: { sql: '-' },
  when: { '-f --file -init': { unknown: 'its statements are in a file' } },
});

/** Clusters, clouds and databases. */
export const serviceCommands = (): CommandTable => ({
  'kubectl oc': kubectl(),
  helm: helm(),
  kustomize: {
    subcommands: {
      build: {
        options: { '-o --output': 'output' },
        when: { '--enable-exec': { unknown: 'it runs plugins' } },
      },
    },
  },
  'terraform tofu pulumi cdk': provisioner(),
  aws: cloud({
    '^^ls ^^list* ^^describe-* ^^get-caller-identity ^^tail ^^get-log-events ^^filter-log-events': ONLY_LOOKS,
    '^^get-bucket-* ^^head-* ^^get-role ^^get-user ^^get-group ^^get-*policy ^^get-policy-version':
      ONLY_LOOKS,
    '^^get ^^*get-secret-value ^^get-*password ^^get-*token ^^get-parameter* ^^export-credentials':
      FETCHES_SECRET,
  }),
  gcloud: cloud(ANY_VERB),
  'az gsutil doctl vercel netlify fly flyctl heroku wrangler firebase': cloud({
    ...ANY_VERB,
    run: CHANGES_REMOTE,
  }),
  supabase: cloud({ ...ANY_VERB, '^status': FETCHES_SECRET }),
  'psql mysql mariadb': database('package*', '-c --command -e --execute'),
  'mongosh mongo': database('package*', '--eval'),
  'sqlite duckdb': {
    operands: 'input sql*',
    options: { '-cmd -c': 'sql', '-separator -nullvalue': 'text' },
    implied: { sql: '-' },
    when: {
      '-header -column -csv -json -box -table -line -readonly': {},
      '-init': { unknown: 'its statements are in a file' },
    },
  },
  'redis-cli': database('sql', '--eval'),
  'pg_dump mysqldump pg_isready createdb': {
    options: { '-h --host': 'host', '-f --file -r --result-file': 'write' },
  },
  'dropdb pg_restore': LOSES_DATA,
  mysqladmin: {
    ...LOSES_DATA,
    when: { 'processlist status ping version variables': { tags: [] }, 'drop shutdown kill': LOSES_DATA },
  },
});
