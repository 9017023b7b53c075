import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { byCodePoint } from '../vm/json.js';
import { builtin, builtinName } from './builtins.js';
import type { Source } from './documents/problems.js';
import { MAX_DOCUMENT_BYTES } from './limits.js';
import { readText } from './read-file.js';

export function fileSource(path: string): Source {
  const text = readText(path, MAX_DOCUMENT_BYTES);
  const isFile = path !== '-' && statSync(path).isFile();
  return isFile ? { name: path, text, file: realpathSync(path) } : { name: path, text };
}

/** The documents that a name stands for: a built-in, a file, or every YAML file below a folder. */
export function sourcesOf(name: string): Source[] {
  const known = builtinName(name);
  if (known === name && existsSync(name)) {
    throw new Error(`\`${name}\` is both a built-in and a path here: write builtin:${name} or ./${name}`);
  }
  if (known !== undefined) return [builtin(known)];
  if (!isFolder(name)) return [fileSource(name)];
  const files = filesBelow(name, /(?<!\.test)\.ya?ml$/i);
  if (files.length === 0) throw new Error(`there is no .yaml or .yml file in ${name}`);
  return files.map(fileSource);
}

/** Sorted segment by segment, so that the order is the same on every system. Hidden files are left out. */
export function filesBelow(folder: string, pattern: RegExp, above: readonly string[] = []): string[] {
  const real = realpathSync(folder);
  if (above.includes(real)) throw new Error(`${folder} links to a folder that it is in: remove the link`);
  return readdirSync(folder)
    .filter((name) => name[0] !== '.')
    .sort(byCodePoint)
    .flatMap((name) => {
      const path = join(folder, name);
      if (isFolder(path)) return filesBelow(path, pattern, [...above, real]);
      return pattern.test(name) ? [path] : [];
    });
}

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** Opens a base, relative to the document that names it. The name may leave out `.yaml`. */
export function openBase(reference: string, from: Source): Source {
  if (!from.file && !isAbsolute(reference))
    throw new Error(`${from.name} is in no folder that the path could start from`);
  const path = isAbsolute(reference) ? reference : join(dirname(from.file!), reference);
  const isFile = (candidate: string): boolean => existsSync(candidate) && statSync(candidate).isFile();
  const found = [path, `${path}.yaml`].find(isFile);
  if (!found) throw new Error(`there is no file ${path}`);
  return fileSource(found);
}
