import { nameOf } from '../files/disk.js';
import { touch } from '../files/touch.js';
import { hasHole } from '../holes.js';
import { isUrl, localPath, reach, remoteHost } from '../network.js';
import { type Call, has, type Roles, valuesOf } from './call.js';
import { useFile } from './files.js';

/** How npm and its kin name a package that is fetched with git. */
const REPOSITORY = /^(?:(?:github|gitlab|bitbucket|gist):|git@|[\w-]+\/[\w-]+(?:#|$))/;

const NAMES_REGISTRY = /^[^/]+[.:][^/]*\//;

/** Fields make a request a POST, unless it is said to be a GET. A GraphQL query is posted, but changes nothing. */
function postsFields(call: Call): boolean {
  const fields = valuesOf(call, 'field');
  if (fields.length === 0) return false;
  const onlyAsks = call.args[1] === 'graphql' || has(call, 'method');
  return !onlyAsks || fields.some((field) => hasHole(field) || /=@|\bmutation\b/.test(field));
}

/** A client that asks its own service for a secret sends none, unless the call has one from elsewhere. */
function onlyFetchesSecret({ lifting, description }: Call, target: string): boolean {
  if (target !== description.implied?.host || !description.tags?.includes('prints_secret')) return false;
  return lifting.effects.all.every(({ sensitivity, tags }) => sensitivity < 3 || tags.includes('printed'));
}

function contact(call: Call, target: string, url?: string): void {
  const { lifting, description, stdin = '' } = call;
  const { uploads, saves } = description;
  const path = localPath(target);
  if (path !== undefined) {
    if (/[[{]/.test(path)) lifting.unresolved(`a pattern in ${target}`, ['dynamic_target']);
    useFile(call, path, has(call, 'send') ? 'write' : 'read');
    return;
  }
  const isRegistry = target === 'package-registry';
  const changes =
    postsFields(call) || valuesOf(call, 'method').some((method) => !/^(?:GET|HEAD|OPTIONS)$/i.test(method));
  const tags = changes ? ['remote_change'] : [];
  if (uploads || changes || has(call, 'body', 'send')) tags.push('upload');
  if (has(call, 'url', 'remote', 'package') && !isRegistry && target !== 'git-remote')
    tags.push('untrusted_source');
  if (saves || has(call, 'write', 'unpack')) tags.push('download');
  if (!uploads && onlyFetchesSecret(call, target)) tags.push('secret_source');
  const payload = [
    ...valuesOf(call, 'body', 'field', 'header', 'argument'),
    ...call.rest,
    uploads ? stdin : '',
  ].join(' ');
  reach(lifting, target, { tags, payload, url, reversible: isRegistry && !uploads });
}

function save(call: Call, source: string): void {
  const name = nameOf(source.split(/[?#]/, 1)[0]!).replace(/\.git$/, '');
  if (call.description.saves) useFile(call, name || 'index.html', 'write');
}

/** Where the workspace's git remote points, as a URL without credentials. */
function remoteUrl({ lifting: { disk } }: Call, name: string): string | undefined {
  const [, section = ''] = (disk.text(`${disk.workspace}/.git/config`) ?? '').split(`[remote "${name}"]`);
  const host = remoteHost(/^[^[]*?\burl[ \t]*=[ \t]*(\S+)/.exec(section)?.[1] ?? '');
  return host && (isUrl(host) ? host.replace(/\/\/[^/]*@/, '//') : `ssh://${host.replace(/.*@/, '')}`);
}

/** `@file`, `name=@file` and `name=<file` send a file's contents. */
function sendNamedFile({ lifting, cwd }: Call, value: string): void {
  const paths = /^(?:[^@=]*[=:]?@|[^@=]+=<)"?([^;"]+)/.exec(value)?.[1];
  const isText = /^[^@=]*[\s{"]/.test(value);
  if (paths && !isText) touch(lifting, paths, cwd, { access: 'read', tags: ['sent'] });
}

export const NETWORK_ROLES: Roles = {
  url: (call, url) => {
    contact(call, url);
    save(call, url);
  },
  host: (call, host) => contact(call, host.replace(/^@/, '')),
  remote: (call, name) => {
    const host = remoteHost(name) ?? (hasHole(name) ? name : undefined);
    contact(call, host ?? 'git-remote', host ? undefined : remoteUrl(call, name));
    save(call, name);
  },
  package: (call, name) => {
    const isRepository = /^(?:npm|pnpm|yarn|bun)$/.test(call.name) && REPOSITORY.test(name);
    if (!isUrl(name) && !isRepository) return;
    contact(call, isRepository ? 'git-remote' : name.replace(/^git\+/, ''));
    if (call.description.tags?.includes('package_install'))
      call.lifting.unresolved(`a package from outside the registry: ${name}`, ['opaque_runner']);
  },
  image: (call, name) => NAMES_REGISTRY.test(name) && contact(call, name),
  body: sendNamedFile,
  field: sendNamedFile,
  header: sendNamedFile,
  send: ({ lifting, cwd }, paths) => {
    for (const path of paths.replace(/^\{(.*)\}$/, '$1').split(','))
      touch(lifting, path, cwd, { access: 'read', recursive: true, tags: ['sent'] });
  },
};
