import type { CommandDescription, CommandTable } from './description.js';
import { OTHER_TOOL } from './development.js';
import { LOSES_DATA, PRINTS_SECRET } from './services.js';

const RUNS_CODE: CommandDescription = { unknown: 'it runs code or statements against the database' };

/** An application adds commands of its own, so only the framework's usual ones are known. */
const commandsOnly = (names: string): CommandDescription => ({
  ...OTHER_TOOL,
  options: { ...OTHER_TOOL.options, '-e --env': 'text' },
  unknown: 'its command is not one of the usual',
  when: {
    [names]: { unknown: undefined },
    '^make:* ^test ^help': { unknown: undefined, operands: 'input*' },
  },
});

/** The command lines of web frameworks. */
export const frameworkCommands = (): CommandTable => ({
  rails: {
    operands: 'target*',
    tags: ['project_exec'],
    options: { '-e --environment': 'text' },
    when: {
      ...OTHER_TOOL.when,
      '^runner ^r ^console ^c ^dbconsole ^db': RUNS_CODE,
      '^credentials:* ^secrets:* ^encrypted:*': PRINTS_SECRET,
    },
  },
  artisan: commandsOnly(
    '^list ^about ^serve ^migrate ^migrate:* ^db:seed ^db:show ^db:table ^model:show ^schedule:list ^optimize ^optimize:clear ' +
      '^config:clear ^config:cache ^route:* ^view:* ^event:* ^cache:clear ^storage:link ^package:discover ^queue:failed',
  ),
  // Symfony's `bin/console`.
  console: commandsOnly(
    '^list ^about ^lint:* ^cache:clear ^cache:warmup ^assets:install ^router:match ^debug:router ^debug:autowiring ' +
      '^doctrine:schema:validate ^doctrine:database:create ^doctrine:migrations:status ^doctrine:migrations:diff',
  ),
  'django-admin django': {
    ...OTHER_TOOL,
    when: {
      ...OTHER_TOOL.when,
      zero: LOSES_DATA,
      '^shell ^shell_plus': { language: 'python', options: { '-c --command': 'code' } },
      '^dbshell': RUNS_CODE,
      '^diffsettings ^print_settings': PRINTS_SECRET,
    },
    options: { ...OTHER_TOOL.options, '-c --command': 'text' },
  },
  'streamlit fastapi': {
    subcommands: { 'run dev': { language: 'python', operands: 'program', tags: ['project_exec'] } },
  },
  flask: { ...OTHER_TOOL, when: { ...OTHER_TOOL.when, '^shell': { language: 'python' } } },
});
