import { attempt } from '../../../guard/errors.js';
import { isObject } from '../../../vm/json.js';
import { json } from './json.js';
import type { Path } from './syntax.js';
import { yaml } from './yaml.js';

/** A settings file that is changed in place: what is not set or removed stays as it was, to the byte. */
export interface SettingsDocument {
  get(path: Path): unknown;
  /** Sets a member, appends at a list's end, or with `undefined` removes. */
  set(path: Path, value: unknown): void;
  /** Whether a member that holds no hook has a comment in it. */
  hasComment(path: Path): boolean;
  text(): string;
}

export function parseSettings(file: string, saved: string): SettingsDocument {
  const mark = saved.startsWith('\uFEFF') ? '\uFEFF' : '';
  const eol = saved.includes('\r\n') ? '\r\n' : '\n';
  const syntax = /\.ya?ml$/.test(file) ? yaml : json;
  let text = saved.trim() ? saved.slice(mark.length) : syntax.blank;
  let root = syntax.parse(text, file);
  if (!isObject(root)) throw new Error(`${file} does not hold an object of settings`);
  return {
    get: (path) => memberAt(root, path),
    set(path, value) {
      const edited = attempt(() => syntax.edit(text, path, value, eol));
      const result = edited === undefined ? edited : attempt(() => syntax.parse(edited, file));
      if (meaning(result) !== meaning(changed(root, path, value)))
        throw new Error(`${file}: cannot change ${path.join('.')}. ${syntax.obstacles}`);
      [text, root] = [edited!, result];
    },
    hasComment: (path) => /[/#]/.test(path.length > 0 ? syntax.source(text, path) : text),
    text: () => mark + text,
  };
}

const memberAt = (root: unknown, path: Path): unknown =>
  path.reduce<unknown>((holder, key) => Object(holder)[key], root);

/** What the settings must come to once a member is set. */
function changed(holder: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const member = changed(Object(holder)[key], rest, value);
  if (typeof key === 'string') return { ...(holder as object), [key]: member };
  return ((holder ?? []) as unknown[]).toSpliced(key, 1, ...(member === undefined ? [] : [member]));
}

/** In YAML, a collection that has lost its last member reads as null. */
function meaning(settings: unknown): string {
  return JSON.stringify(settings, (_, value) =>
    typeof value === 'object' && Object.values(Object(value)).every((member) => member === undefined)
      ? null
      : value,
  );
}
