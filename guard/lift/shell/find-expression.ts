import { nameOf } from '../files/disk.js';
import { couldPrint, needles } from '../files/search.js';
import { wildcard } from '../files/wildcard.js';
import { COMPUTED, fillHoles, hasHole } from '../holes.js';
import { lazilyByName } from '../names.js';

/** Truth is 0, 1 or, for tests of age, size and the like, a half. */
const MAYBE = 0.5;

interface Candidate {
  path: string;
  /** Unknown for the probe that asks whether names are restricted at all. */
  isFolder?: boolean;
}

/** Evaluates an expression for a file, given how surely it is reached. */
type Test = (file: Candidate, sure: number) => number;

export interface Action {
  name: string;
  kind: 'runs' | 'prints' | 'writes' | 'acts';
  words: string[];
  /** How surely the latest evaluation came to it. */
  reached: number;
}

type Kind = Action['kind'] | 'name' | 'path' | 'regex' | 'type' | 'true' | 'empty' | 'other';

/** What each primary is, and how many words it takes. */
const primary = lazilyByName<{ kind: Kind; takes: number }>(() => ({
  '-exec -execdir -ok -okdir': { kind: 'runs', takes: 0 },
  '-print -print0 -ls': { kind: 'prints', takes: 0 },
  '-printf': { kind: 'prints', takes: 1 },
  '-fprint -fprint0 -fls': { kind: 'writes', takes: 1 },
  '-fprintf': { kind: 'writes', takes: 2 },
  '-delete -prune': { kind: 'acts', takes: 0 },
  '-files0-from': { kind: 'acts', takes: 1 },
  '-name -iname': { kind: 'name', takes: 1 },
  '-path -ipath -wholename -iwholename': { kind: 'path', takes: 1 },
  '-regex -iregex': { kind: 'regex', takes: 1 },
  '-type': { kind: 'type', takes: 1 },
  '-empty': { kind: 'empty', takes: 0 },
  '-depth -xdev -mount -follow -true': { kind: 'true', takes: 0 },
  '-maxdepth -mindepth': { kind: 'true', takes: 1 },
  '-atime -ctime -mtime -Btime -amin -cmin -mmin -Bmin -anewer -cnewer -mnewer -Bnewer -newer -used': {
    kind: 'other',
    takes: 1,
  },
  '-lname -ilname -xtype -size -perm -user -group -uid -gid -links -inum -samefile -fstype -regextype -context -flags':
    { kind: 'other', takes: 1 },
}));

const always: Test = () => 1;
const never: Test = () => 0;
const perhaps: Test = () => MAYBE;
const isFile: Test = ({ isFolder }) => (isFolder === undefined ? MAYBE : Number(!isFolder));
const isFolder: Test = ({ isFolder }) => (isFolder === undefined ? MAYBE : Number(isFolder));

const endsConjunction = (word: string): boolean =>
  word === '-o' || word === '-or' || word === ',' || word === ')';

/** The tests and actions that follow `find`'s starting points. */
export class Expression {
  readonly actions: Action[] = [];
  /** The latest name pattern, for display. */
  pattern?: string;
  maxDepth = Infinity;
  /** Then `-prune` has no effect. */
  deepestFirst = false;
  hasUnknownTest = false;
  readonly test: Test;
  readonly #words: string[];
  #at: number;

  constructor(words: string[], start: number) {
    this.#words = words;
    this.#at = start;
    // A comma or a stray bracket starts another expression, which runs regardless.
    const tests = [this.#or()];
    while (this.#accept(',', ')')) tests.push(this.#or());
    this.test =
      tests.length === 1 ? tests[0]! : (file, sure) => Math.max(...tests.map((test) => test(file, sure)));
  }

  #peek(): string {
    return this.#at < this.#words.length ? this.#words[this.#at]! : '';
  }

  #accept(token: string, synonym = token): boolean {
    const next = this.#peek();
    const found = next === token || next === synonym;
    if (found) this.#at++;
    return found;
  }

  #or(): Test {
    const left = this.#and();
    if (!this.#accept('-o', '-or')) return left;
    const right = this.#or();
    return (file, sure) => {
      const first = left(file, sure);
      return Math.max(first, right(file, Math.min(sure, 1 - first)));
    };
  }

  #and(): Test {
    const tests: Test[] = [];
    while (this.#at < this.#words.length && !endsConjunction(this.#peek())) {
      if (!this.#accept('-a', '-and')) tests.push(this.#unary());
    }
    return (file, sure) =>
      tests.reduce((truth, test) => Math.min(truth, test(file, Math.min(sure, truth))), 1);
  }

  #unary(): Test {
    const name = this.#peek();
    this.#at++;
    if (name === '!' || name === '-not') {
      const inner = this.#unary();
      return (file, sure) => 1 - inner(file, sure);
    }
    if (name !== '(') return this.#primary(name);
    const inner = this.#or();
    this.#accept(')');
    return inner;
  }

  #primary(name: string): Test {
    // `-newerXY` compares any two kinds of time.
    const { kind, takes } = primary(name) ?? { kind: 'other', takes: Number(/^-newer\w*$/.test(name)) };
    const value = takes > 0 ? this.#peek() : '';
    this.#at += takes;
    switch (kind) {
      case 'runs':
        return this.#action(name, kind, this.#command(), MAYBE);
      case 'prints':
      case 'writes':
      case 'acts':
        return this.#action(name, kind, [value], 1);
      case 'name':
      case 'path':
        return this.#named(value, kind === 'name', name[1] === 'i');
      case 'regex':
        return this.#matching(needles([value]));
      case 'type':
        return value === 'f' ? isFile : value === 'd' ? isFolder : perhaps;
      case 'empty':
        // What is empty holds nothing to lose or to leak.
        return never;
      case 'true':
        this.deepestFirst ||= name === '-depth';
        if (name === '-maxdepth') this.maxDepth = Number(value) || Infinity;
        return always;
      default:
        this.deepestFirst ||= name === '-d';
        this.hasUnknownTest ||= name === COMPUTED;
        return perhaps;
    }
  }

  #named(pattern: string, lastSegment: boolean, ignoresCase: boolean): Test {
    const truth = hasHole(pattern) ? MAYBE : 1;
    const filled = truth === 1 ? pattern : fillHoles(pattern, '*');
    const matches = wildcard(ignoresCase ? filled.toLowerCase() : filled);
    this.pattern = nameOf(pattern);
    return ({ path }) => {
      const text = lastSegment ? nameOf(path) : path;
      return matches(ignoresCase ? text.toLowerCase() : text) ? truth : 0;
    };
  }

  #matching(sought: string[] | undefined): Test {
    if (!sought) return perhaps;
    this.pattern = `*${nameOf(sought[0]!)}*`;
    return ({ path }) => (couldPrint(sought, path) ? MAYBE : 0);
  }

  #command(): string[] {
    const words = this.#words;
    const start = this.#at;
    let end = start;
    while (end < words.length && words[end] !== ';' && !(words[end] === '+' && words[end - 1] === '{}'))
      end++;
    this.#at = end + 1;
    return words.slice(start, end);
  }

  #action(name: string, kind: Action['kind'], words: string[], truth: number): Test {
    const action = { name, kind, words, reached: 0 };
    this.deepestFirst ||= name === '-delete';
    this.actions.push(action);
    return (_, sure) => {
      action.reached = sure;
      return truth;
    };
  }
}
