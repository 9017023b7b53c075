import type { CommandDescription, CommandTable } from './description.js';

const GITHUB = { url: 'api.github.com' };
const fromGitHub: CommandDescription = { implied: GITHUB };
/** Opening a pull request on the project's own repository is as ordinary as pushing to it. */
const toGitHub: CommandDescription = {
  implied: { remote: 'origin' },
  when: { '-R --repo *://*': { implied: GITHUB } },
  uploads: true,
  options: { '-b --body -t --title': 'header', '-F --body-file': 'send' },
};
const changesGitHub: CommandDescription = {
  ...toGitHub,
  implied: GITHUB,
  operands: 'input*',
  tags: ['remote_change'],
};
const READS = 'list ls view status diff checks watch';
const FETCHES: CommandTable = {
  [READS]: fromGitHub,
  download: { ...fromGitHub, options: { '-D --dir': 'unpack', '-O --output': 'write' } },
  clone: { ...fromGitHub, operands: 'text unpack' },
};

export const gh = (): CommandDescription => ({
  subcommands: {
    'pr issue': {
      subcommands: {
        [READS]: fromGitHub,
        checkout: {
          implied: { ...GITHUB, project: '.' },
          when: { '-f --force': { tags: ['git_destructive'] } },
        },
        'create comment edit ready': toGitHub,
        review: { ...toGitHub, when: { ...toGitHub.when, '-a --approve': changesGitHub } },
        '*': changesGitHub,
      },
    },
    'search status browse': fromGitHub,
    auth: {
      subcommands: {
        status: { when: { '-t --show-token': { tags: ['prints_secret'] } } },
        token: { tags: ['prints_secret'] },
      },
    },
    gist: { subcommands: { ...FETCHES, '*': { ...changesGitHub, operands: 'send*' } } },
    'repo run workflow release label secret variable cache project ruleset': {
      subcommands: { ...FETCHES, '*': changesGitHub },
    },
    api: {
      implied: GITHUB,
      options: {
        '-X --method': 'method',
        '-f -F --field --raw-field': 'field',
        '--input': 'send',
        '--hostname': 'url',
        '-H -q --jq': 'text',
      },
      when: { '--input': { tags: ['remote_change'] } },
    },
  },
});
