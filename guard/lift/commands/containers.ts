import type { CommandDescription, CommandTable } from './description.js';
import { PUBLISHES, QUERIES } from './packages.js';
import { LOSES_DATA, PRINTS_SECRET } from './services.js';

const RUNS_PROJECT: CommandDescription = { tags: ['project_exec'] };
const REACHES_HOST: CommandDescription = { unknown: 'a container can reach whatever is mounted in it' };
/** The command is judged as if it ran here, in some folder, since it may reach the same data and hosts. */
const IN_CONTAINER: CommandDescription = {
  operands: 'image command',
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
  options: { '-f --file -p --project-name --profile': 'text', '--env-file': 'digest' },
  subcommands: {
    'build start stop restart kill pull ps logs ls top stats events wait images version port': RUNS_PROJECT,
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
    pull: { ...QUERIES, operands: 'image', options: { '--platform': 'text' } },
    search: QUERIES,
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

/** Containers and virtual machines. */
export const containerCommands = (): CommandTable => ({
  'docker podman': docker(),
  'docker-compose': compose,
  vagrant: { subcommands: { 'status ssh-config global-status up halt': RUNS_PROJECT, destroy: LOSES_DATA } },
});
