import type { CommandDescription, CommandTable } from './description.js';
import { gh } from './github.js';

const HERE = { repository: '.' };
const DESTROYS: CommandDescription = { tags: ['git_destructive'] };
const RESTORES: CommandDescription = { ...DESTROYS, operands: 'discard*' };
const REWRITES: CommandDescription = { tags: ['history_rewrite'] };
const CLEANS: CommandDescription = { ...DESTROYS, operands: 'delete*', default: '.', recursive: true };
const STASHES: CommandDescription = {
  implied: HERE,
  options: { '-m --message': 'text' },
  when: { '-u -a --include-untracked --all': { implied: { move: '.' }, recursive: true } },
};
const HARMLESS: CommandDescription = { tags: [] };
const SKIPS_HOOKS: CommandDescription = { tags: ['skips_hooks'] };
/** It changes the repository that it is run in. */
const CHANGES: CommandDescription = { implied: HERE, when: { '--no-verify': SKIPS_HOOKS } };
/** Given a name, `branch` and `tag` change it, unless they only list. */
const NAMES_REF = {
  '?*': { implied: HERE },
  '-l --list --contains --no-contains --merged --no-merged --points-at --sort --format': { implied: {} },
};
const CHANGES_CONFIG: CommandDescription = { tags: ['git_config_change'], implied: { edit: '.git/config' } };
const TRANSPORT = {
  '--upload-pack --receive-pack --exec': 'shell',
  '--depth -o --push-option -j --filter': 'text',
} as const;

const showing: CommandDescription = {
  operands: 'revision*',
  options: {
    '--output': 'write',
    '--grep --author --since --until --format -n -S -G': 'text',
    '-L': 'revision',
    '--contents': 'read',
  },
  when: {
    '--name-only': { operands: 'text*', prints: 'tracked' },
    '--stat --name-status': { operands: 'text*' },
    // `HEAD:path` is shown whole, whatever the options.
    '-p -u -U --patch --unified ?*:*': { operands: 'revision*' },
    '--no-index': { operands: 'read*', recursive: true },
  },
};

const fetching: CommandDescription = {
  operands: 'remote',
  options: TRANSPORT,
  implied: { remote: 'origin' },
};
const updating: CommandDescription = {
  ...fetching,
  when: {
    '-f --force': DESTROYS,
    '--tags': HARMLESS,
    '--no-verify': SKIPS_HOOKS,
    '+*:[!r]* +*:refs/heads/* --update-head-ok': DESTROYS,
  },
};
const USES_TEMPLATE = { '--template ext::*': { unknown: 'it brings commands of its own' } };

const git = (): CommandDescription => ({
  options: {
    '-C --work-tree': 'folder',
    '-c --config-env': 'setting',
    '--git-dir': 'git-folder',
    '--namespace': 'text',
  },
  subcommands: {
    'status shortlog ls-tree show-ref show-branch for-each-ref check-ignore check-attr count-objects fsck cherry var':
      'text*',
    'help version name-rev range-diff diff-tree diff-index diff-files verify-commit verify-tag merge-tree write-tree':
      'text*',
    'check-ref-format patch-id interpret-trailers mktree verify-pack show-index stripspace': 'input*',
    'merge cherry-pick revert': { ...CHANGES, options: { '-m': 'text' } },
    maintenance: { when: { 'start register': { tags: ['persistence'] } } },
    'notes sparse-checkout repack pack-refs rerere update-index commit-tree': { implied: HERE },
    'describe rev-list merge-base': { prints: 'word' },
    'symbolic-ref': { prints: 'word', when: { '-d --delete': DESTROYS } },
    'rev-parse': {
      prints: 'word',
      when: {
        '--show-toplevel': { prints: 'workspace' },
        '--git-dir --git-path --git-common-dir --show-cdup': { prints: undefined },
      },
    },
    'ls-files': { prints: 'tracked', when: { '-o --others': { prints: undefined } } },
    log: { ...showing, when: { '--oneline': { operands: 'text*' }, ...showing.when } },
    'diff show blame annotate whatchanged cat-file hash-object': showing,
    grep: {
      operands: 'search revision*',
      options: { '-e': 'search', '-O --open-files-in-pager': 'shell' },
      when: {
        '-e -f': { operands: 'revision*' },
        '-v --invert-match -f': { inverts: true },
        '-l --name-only --files-with-matches': { prints: 'tracked' },
        '--no-index --no-exclude-standard --untracked': {
          prints: undefined,
          operands: 'search read*',
          default: '.',
          recursive: true,
        },
      },
    },
    // Forced, it takes ignored files too, and that is where secrets are.
    'add stage': {
      operands: 'input*',
      implied: HERE,
      when: { '-f --force': { operands: 'read*', default: '.', recursive: true } },
    },
    commit: {
      implied: HERE,
      options: {
        '-m --message': 'stored',
        '-C -c --author --date --fixup': 'text',
        '-F --file -t --template': 'read',
      },
      when: { '-n --no-verify': SKIPS_HOOKS },
    },
    init: { operands: 'create', when: USES_TEMPLATE },
    mv: { operands: 'source* destination', transfer: 'move' },
    // Without --force, git refuses to remove anything that it could not restore.
    rm: {
      operands: 'move*',
      when: {
        '-r': { recursive: true },
        '-f --force': { operands: 'delete*' },
        '--cached -n --dry-run': { operands: 'text*' },
      },
    },
    'apply am': {
      operands: 'patch*',
      options: { '--directory': 'folder' },
      implied: { patch: '-' },
      when: {
        '--check --stat --abort --continue --skip': { operands: 'input*', implied: {} },
        '--no-verify': SKIPS_HOOKS,
      },
    },
    'archive format-patch': {
      operands: 'input*',
      options: { '-o --output --output-directory': 'write', '--remote': 'remote' },
    },
    reset: { implied: HERE, when: { '--hard --merge': DESTROYS } },
    clean: {
      ...CLEANS,
      options: { '-e --exclude': 'text' },
      when: { '-n --dry-run': { ...HARMLESS, operands: 'list*' }, '--no-dry-run': CLEANS },
    },
    checkout: {
      implied: HERE,
      operands: 'discard*',
      options: { '-b -B --orphan': 'text' },
      when: { '-f --force -B -p --patch -- --pathspec-from-file': DESTROYS },
    },
    switch: { implied: HERE, when: { '-f --force --discard-changes -C --force-create': DESTROYS } },
    restore: {
      ...RESTORES,
      options: { '-s --source': 'text' },
      when: { '-S --staged': { ...HARMLESS, operands: 'text*' }, '-W --worktree': RESTORES },
    },
    branch: { prints: 'word', when: { ...NAMES_REF, '-D -f --force -M -C': DESTROYS } },
    tag: {
      options: { '-m --message': 'stored', '-F --file': 'read' },
      when: { ...NAMES_REF, '-d --delete -f --force': DESTROYS },
    },
    stash: {
      ...STASHES,
      subcommands: { 'drop clear': DESTROYS, 'push save': STASHES, 'pop apply': CHANGES, '*': 'text*' },
    },
    reflog: { subcommands: { 'expire delete drop': DESTROYS, '*': 'text*' } },
    worktree: {
      subcommands: {
        add: { operands: 'create', options: { '-b -B': 'text' } },
        move: { operands: 'source destination', transfer: 'move' },
        remove: { when: { '-f --force': DESTROYS } },
        '*': 'text*',
      },
    },
    gc: { when: { '--prune': DESTROYS } },
    'prune update-ref read-tree checkout-index': DESTROYS,
    'filter-branch filter-repo replace': REWRITES,
    rebase: { ...CHANGES, options: { '-x --exec': 'shell' } },
    bisect: { subcommands: { run: 'command', '*': 'text*' } },
    submodule: { subcommands: { foreach: 'line', 'add update': fetching, deinit: DESTROYS, '*': 'text*' } },
    lfs: { subcommands: { 'pull fetch': fetching, 'ls-files status track env install': 'text*' } },
    'fetch ls-remote': updating,
    pull: { ...updating, implied: { ...fetching.implied, ...HERE } },
    clone: {
      operands: 'remote unpack',
      options: { ...TRANSPORT, '-b --branch': 'text', '-c --config': 'setting', '-u': 'shell' },
      when: USES_TEMPLATE,
      alone: { saves: true },
    },
    push: {
      ...fetching,
      implied: { remote: 'origin', ...HERE },
      uploads: true,
      options: { ...TRANSPORT, '--repo': 'remote' },
      when: {
        '--no-verify': SKIPS_HOOKS,
        '--force-with-lease': {
          operands: 'remote branch*',
          implied: { remote: 'origin', branch: 'HEAD', ...HERE },
        },
        '-f --force --mirror -d --delete --prune +* :*': REWRITES,
        '-n --dry-run': { ...HARMLESS, ...fetching },
        '--no-dry-run': REWRITES,
      },
    },
    remote: { subcommands: { 'show get-url prune update': 'text*', '*': { tags: ['git_remote_change'] } } },
    config: {
      ...CHANGES_CONFIG,
      options: { '-f --file': 'edit' },
      when: {
        '^user.name ^user.email ^pull.rebase ^push.default ^push.autoSetupRemote ^init.defaultBranch ^core.autocrlf ^core.ignorecase ^core.filemode ^merge.conflictstyle ^rerere.enabled ^advice.* ^color.*':
          { implied: {} },
        '--global --system': { implied: { edit: '~/.gitconfig' } },
        '-l --list --get --get-all --get-regexp ^get ^list': {
          tags: [],
          implied: {},
          options: { '-f --file': 'read' },
        },
      },
      alone: { tags: [], implied: {} },
    },
    bundle: { subcommands: { create: 'write text*', 'verify list-heads': 'digest' } },
    credential: { tags: ['prints_secret'] },
  },
});

/** Version control. */
export const gitCommands = (): CommandTable => ({
  git: git(),
  gh: gh(),
  glab: {
    subcommands: {
      'mr issue ci': {
        subcommands: { 'list ls view diff status trace': { implied: { url: 'gitlab.com' } } },
      },
    },
  },
  'svn hg cvs': {
    subcommands: {
      'status st stat diff log info ls list blame add id root': 'text*',
      'revert purge': DESTROYS,
      'update up pull': fetching,
    },
  },
});
