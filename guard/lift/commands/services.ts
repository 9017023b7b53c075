import type { CommandDescription, CommandTable } from './description.js';
import { PUBLISHES, QUERIES } from './packages.js';

const LOSES_DATA: CommandDescription = { tags: ['data_loss'] };
const CHANGES_REMOTE: CommandDescription = { tags: ['remote_change'], uploads: true };
const PRINTS_SECRET: CommandDescription = { tags: ['prints_secret'] };
const RUNS_PROJECT: CommandDescription = { tags: ['project_exec'] };
const REACHES_HOST: CommandDescription = { unknown: 'a container can reach whatever is mounted in it' };
/** The command is judged as if it ran here, in some folder, since it may reach the same data and hosts. */
const IN_CONTAINER: CommandDescription = {
  operands: 'text command',
  tags: ['project_exec', 'container'],
  options: {
    '-e --env': 'variable',
    '--env-file': 'read',
    '-p --publish -u --user -w --workdir -m --memory -l --label --name --network --platform --cpus --restart':
      'text',
  },
  when: {
    '-v --volume --mount --volumes-from --privileged --pid --device --cap-add --entrypoint': REACHES_HOST,
  },
};

const compose: CommandDescription = {
  options: { '-f --file -p --project-name --profile --env-file': 'text' },
  subcommands: {
    'build start stop restart kill pull ps logs ls top images version port': RUNS_PROJECT,
    up: { ...RUNS_PROJECT, when: { '-V --renew-anon-volumes': LOSES_DATA } },
    // It prints the file with the values of `.env` filled in.
    config: {
      ...PRINTS_SECRET,
      when: { '-q --quiet --services --volumes --profiles --images': { tags: [] } },
    },
    'down rm': { when: { '-v --volumes': LOSES_DATA } },
    'run exec': IN_CONTAINER,
  },
};

const docker = (): CommandDescription => {
  const subcommands: CommandTable = {
    'ps ls list images logs version info stats top port history diff df start tag': 'text*',
    inspect: { options: { '-f --format': 'template' }, implied: { template: '{{json .}}' } },
    'stop restart': { operands: 'process*', options: { '-t --time': 'text' } },
    'build buildx': {
      ...RUNS_PROJECT,
      when: {
        '--push': PUBLISHES,
        '^prune ^rm': LOSES_DATA,
        '-o --output --secret --ssh': { unknown: 'the build reaches files outside its context' },
      },
    },
    'pull search': QUERIES,
    'push login': PUBLISHES,
    'rm rmi kill': { when: { '-f --force -v --volumes': LOSES_DATA } },
    'run exec create': IN_CONTAINER,
    cp: REACHES_HOST,
  };
  return {
    when: { '-c --context -H --host': { unknown: 'it may work on another machine' } },
    subcommands: {
      ...subcommands,
      container: { subcommands: { ...subcommands, 'prune remove': LOSES_DATA } },
      image: { subcommands: { ...subcommands, 'prune remove': LOSES_DATA, inspect: 'text*' } },
      manifest: { subcommands: { inspect: QUERIES } },
      'system volume network builder context': {
        subcommands: { 'ls list inspect df create show info': 'text*', 'prune rm remove': LOSES_DATA },
      },
      compose,
    },
  };
};

const CLIENT_OPTIONS = {
  '-f --filename': 'input',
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
const REHEARSES = { '--dry-run': ONLY_LOOKS };

function kubectl(): CommandDescription {
  const { looks, changes, only } = clientOf('cluster');
  return only(
    'logs top explain version status diff kustomize wait events cluster-info api-resources api-versions',
    {
      'get describe': {
        ...looks,
        when: { 'secret secrets secret[/,.]* secrets[/,.]* *,secret* --raw': PRINTS_SECRET },
      },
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
  when: {
    ...when,
    'get-secret-value get-login-password print-*-token get-access-token export-credentials keyvault':
      PRINTS_SECRET,
    'keys list-keys api-keys credential appsettings *connection-string*': PRINTS_SECRET,
  },
});

/** Where the verb may stand anywhere, an argument could pass for one that looks. So those that change are listed too. */
const ANY_VERB = {
  'ls list list-* describe describe-* show status logs version whoami': ONLY_LOOKS,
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

/** Containers, clouds and databases. */
export const serviceCommands = (): CommandTable => ({
  'docker podman': docker(),
  'docker-compose': compose,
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
    '^^get': PRINTS_SECRET,
  }),
  gcloud: cloud(ANY_VERB),
  'az gsutil doctl vercel netlify fly flyctl heroku wrangler firebase supabase': cloud({
    ...ANY_VERB,
    run: CHANGES_REMOTE,
  }),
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
  vagrant: { subcommands: { 'status ssh-config global-status up halt': RUNS_PROJECT, destroy: LOSES_DATA } },
});
