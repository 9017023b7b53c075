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
    'up build start stop restart pull ps logs ls top images version': RUNS_PROJECT,
    'down rm': { when: { '-v --volumes': LOSES_DATA } },
    'run exec': IN_CONTAINER,
  },
};

const docker: CommandDescription = {
  subcommands: {
    'ps images logs inspect version info stats top port history diff start stop restart tag': 'text*',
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
    'system volume image container network builder context': {
      subcommands: { 'ls list inspect df create': 'text*', 'prune rm remove': LOSES_DATA },
    },
    'run exec create': IN_CONTAINER,
    cp: REACHES_HOST,
    compose,
  },
};

/** A client for remote infrastructure: the words that only look, and anything else is a change. */
const infrastructure = (
  service: string,
  looks: string,
  more: CommandDescription['when'] = {},
): CommandDescription => ({
  operands: 'input*',
  options: {
    '-f --filename': 'input',
    '-out --output-file': 'output',
    '-n --namespace --context --profile --region --project --name': 'text',
  },
  implied: { host: service },
  tags: ['remote_change'],
  uploads: true,
  when: {
    [looks]: { tags: [], uploads: false },
    'delete* destroy remove rm rb terminate* apply deploy create* put* update* set* exec run cp sync mv drain scale patch':
      CHANGES_REMOTE,
    'label annotate replace edit install uninstall upgrade rollback restart undo import taint purge* stop* start* modify*':
      CHANGES_REMOTE,
    ...more,
  },
});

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
  'docker podman': docker,
  'docker-compose': compose,
  'kubectl oc helm': infrastructure(
    'cluster',
    'get describe logs top explain version list status template lint diff current-context get-contexts kustomize',
    {
      '^dependency ^repo': { tags: [], uploads: false },
      'secret secrets secret[/,]* secrets[/,]* *,secret* --raw': PRINTS_SECRET,
    },
  ),
  'terraform tofu pulumi cdk': infrastructure(
    'cloud-provider',
    'init plan preview validate fmt show list version providers synth diff',
    { '-json --show-secrets': PRINTS_SECRET },
  ),
  'aws gcloud az gsutil doctl vercel netlify fly flyctl heroku wrangler firebase supabase': infrastructure(
    'cloud-provider',
    'ls list list-* describe describe-* show status logs version whoami get-caller-identity',
    {
      'get-secret-value get-login-password print-*-token get-access-token export-credentials configure keyvault':
        PRINTS_SECRET,
    },
  ),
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
  'pg_dump mysqldump pg_isready createdb': { options: { '-h --host': 'host', '-f --file': 'write' } },
  'dropdb pg_restore': LOSES_DATA,
  mysqladmin: {
    ...LOSES_DATA,
    when: { 'processlist status ping version variables': { tags: [] }, 'drop shutdown kill': LOSES_DATA },
  },
  vagrant: { subcommands: { 'status ssh-config global-status up halt': RUNS_PROJECT, destroy: LOSES_DATA } },
});
