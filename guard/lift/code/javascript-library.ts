import { byName } from '../names.js';
import type { Dialect } from './syntax.js';

/** Names each function under a module, with and without `Sync`. */
const under = (module: string, table: Record<string, string>): Record<string, string> =>
  Object.fromEntries(
    Object.entries(table).map(([names, signature]) => [
      names.replace(/\S+/g, `${module}.$& ${module}.$&Sync`),
      signature,
    ]),
  );

export const JAVASCRIPT: Dialect = {
  language: 'javascript',
  functions: byName(
    under('fs', {
      'readFile createReadStream readJson': 'read',
      'writeFile createWriteStream outputFile writeJson truncate': 'write content',
      appendFile: 'edit content',
      open: 'open mode',
      'mkdir ensureDir mkdirp': 'create',
      unlink: 'delete',
      'rm rmdir remove emptyDir': 'delete-tree',
      'rename move': '=mv',
      'copyFile cp copy': '=cp -r',
      symlink: '=ln -s',
      link: '=ln',
      'chmod chown utimes': 'attributes',
      'readdir opendir': 'entries',
      glob: 'glob',
      mkdtemp: '>temporary',
      realpath: '>join',
      'exists access stat lstat fstat readlink watch close read write fsync pathExists': '',
    }),
    under('child_process', { exec: 'shell', 'execFile spawn': 'program arguments', fork: 'unknown' }),
    {
      'path.join path.normalize url.fileURLToPath String': '>join',
      'path.resolve': '>resolve',
      'path.dirname': '>parent',
      'os.homedir': '>home',
      'os.tmpdir': '>temporary',
      'process.cwd': '>cwd',
      URL: '>url',
      'process.chdir': 'folder',
      'process.kill': '=kill',
      'module.createRequire': '>require',
      require: 'import',
      'util.promisify Object.freeze': '>same',
      'fetch http.get https.get axios axios.get got node-fetch WebSocket': 'url',
      'http.request https.request axios.post axios.put axios.patch axios.delete': 'upload',
      'http.createServer https.createServer net.createServer net.isIP': '',
      'rimraf rimraf.sync rimraf.rimraf rimraf.rimrafSync': 'delete-tree',
      'dotenv.config': 'settings',
      'eval Function process.binding process.dlopen process.getBuiltinModule process.execve': 'unknown',
      'atob unescape decodeURIComponent String.fromCharCode String.fromCodePoint Buffer.from': '>computed',
    },
  ),
  guarded:
    /^(?:fs|child_process|net|tls|dgram|dns|https?|http2|vm|worker_threads|cluster|inspector|execa|shelljs|zx|Bun|Deno|globalThis|process\.mainModule|process$|global$)(?:\.|$)/,
  canonical: (name) =>
    name
      .replace(/^node:|^(?:globalThis|global)\.|^this\.(?=(?:fs|child_process)\b)|\.default\b/g, '')
      .replace(/^(?:fs[/.]promises|fs-extra|graceful-fs)/, 'fs')
      .replace(/^path[/.]posix/, 'path')
      .replace(/^(?:module|require\.main)\.require$/, 'require')
      .replace(/^process\.env/, 'environment')
      .replace(/^process\.argv/, 'argv')
      .replace(/^(?:__filename|import\.meta\.(?:url|filename))$/, 'file')
      .replace(/^(?:__dirname|import\.meta\.dirname)$/, 'folder'),
  filesOf: (module) =>
    /^[./]/.test(module)
      ? [
          module,
          module.replace(/\.([cm]?)js$/, '.$1ts'),
          ...['.js', '.ts', '/index.js', '/index.ts'].map((end) => module + end),
        ]
      : [],
};
