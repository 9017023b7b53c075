import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/python';
import { decodeEscapes } from '../escapes.js';
import type { Interpreter, Lifting } from '../lifting.js';
import { inspect } from './inspect.js';
import { PYTHON } from './python-library.js';
import { bind, member, type Node, other, text } from './syntax.js';

const PUNCTUATION = /^(?:[()[\]{},:*]|\*\*|Comment)$/;

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    // The grammar misses a few valid forms, such as a bare `yield`. An empty error skips no text, so nothing is hidden by it.
    if (child.type.isError && child.to > child.from)
      throw new SyntaxError(`unexpected text at offset ${child.from}`);
    if (child.name !== 'Comment' && !child.type.isError) children.push(child);
  }
  return children;
}

/** Turns lezer's tree, which keeps every token, into names, text and calls. */
class Converter {
  constructor(private readonly source: string) {}

  // Python reads names in their compatibility form, so that `ｅｖａｌ` is `eval`.
  #textOf = (node: SyntaxNode): string => this.source.slice(node.from, node.to).normalize('NFKC');
  #all = (nodes: SyntaxNode[]): Node[] =>
    nodes.filter(({ name }) => !PUNCTUATION.test(name)).map(this.convert);

  convert = (node: SyntaxNode): Node => {
    const parts = childrenOf(node);
    switch (node.name) {
      case 'String':
      case 'FormatString':
        return this.#string(node, parts);
      case 'Number':
        return text(this.#textOf(node));
      case 'ContinuedString':
        return { type: 'join', separator: '', parts: this.#all(parts) };
      case 'VariableName':
        return { type: 'name', name: this.#textOf(node) };
      case 'MemberExpression':
        return { type: 'member', object: this.convert(parts[0]!), property: this.#property(parts.at(-1)!) };
      case 'CallExpression':
        return this.#call(parts[0]!, childrenOf(parts[1]!));
      case 'BinaryExpression':
        return this.#binary(this.convert(parts[0]!), this.#textOf(parts[1]!), this.convert(parts.at(-1)!));
      case 'ConditionalExpression':
        return {
          type: 'either',
          choices: [this.convert(parts[0]!), bind('', this.convert(parts[2]!)), this.convert(parts[4]!)],
        };
      case 'ArrayExpression':
      case 'TupleExpression':
        return { type: 'list', items: this.#all(parts) };
      case 'ParenthesizedExpression':
      case 'AwaitExpression':
        return this.convert(parts[1]!);
      case 'ImportStatement':
        return this.#import(
          parts
            .map(this.#textOf)
            .filter((word) => word !== '(' && word !== ')')
            .join(' '),
        );
      case 'AssignStatement':
      case 'NamedExpression':
        return this.#assignment(parts);
      case 'UpdateStatement':
        return this.#bindAll(
          [parts[0]!],
          this.#binary(this.convert(parts[0]!), this.#textOf(parts[1]!)[0]!, this.convert(parts[2]!)),
        );
      case 'ParamList':
        return this.#parameters(node, parts);
      case 'TypeDef':
        return bind('', other(parts.map((part) => bind('', this.convert(part)))));
      default:
        return other(this.#clauses(parts));
    }
  };

  #parameters(list: SyntaxNode, parts: SyntaxNode[]): Node {
    const isName = (part: SyntaxNode, at: number) =>
      part.name === 'VariableName' && parts[at - 1]?.name !== 'AssignOp';
    const parameters = parts.filter(isName).map(this.#textOf);
    const defaults = parts.filter((part, at) => !isName(part, at)).map(this.convert);
    // Lambdas, methods, decorated functions and those with starred parameters are called in ways that are not followed.
    const isPlain = list.parent?.parent?.name === 'Script' && !this.#textOf(list).includes('*');
    if (!isPlain || !list.prevSibling)
      return other([...parameters.map((name) => bind(name, other())), ...defaults]);
    return other([{ type: 'function', name: this.#textOf(list.prevSibling), parameters }, ...defaults]);
  }

  #property(node: SyntaxNode): Node {
    if (node.name === 'PropertyName') return text(this.#textOf(node));
    const inside = this.#all(childrenOf(node));
    return inside.length === 1 ? inside[0]! : other(inside);
  }

  #string(node: SyntaxNode, parts: SyntaxNode[]): Node {
    const [opening, prefix, quote] = /^(\w*)("""|'''|.)/.exec(this.source.slice(node.from, node.from + 6))!;
    const literal = (from: number, to: number) =>
      text(/r/i.test(prefix!) ? this.source.slice(from, to) : decodeEscapes(this.source.slice(from, to)));
    const pieces: Node[] = [];
    let at = node.from + opening.length;
    for (const part of parts.filter(({ name }) => name === 'FormatReplacement')) {
      const [value = other(), ...format] = this.#all(childrenOf(part));
      pieces.push(literal(at, part.from), format.length > 0 ? other([value, ...format]) : value);
      at = part.to;
    }
    return { type: 'join', separator: '', parts: [...pieces, literal(at, node.to - quote!.length)] };
  }

  #binary(left: Node, operator: string, right: Node): Node {
    if (operator === '+' || operator === '/')
      return { type: 'join', separator: operator === '/' ? '/' : '', parts: [left, right] };
    // A test for membership hands nothing over, so `'CI' in os.environ` shows no variable.
    if (operator === 'in' || operator === 'not') return other([left, bind('', right)]);
    if (operator === '%') return { type: 'call', callee: member(left, 'format'), args: [right], named: [] };
    return operator === 'or' || operator === 'and'
      ? { type: 'either', choices: [left, right] }
      : other([left, right]);
  }

  #call(callee: SyntaxNode, parts: SyntaxNode[]): Node {
    if (parts.some(({ name }) => name === 'for'))
      return { type: 'call', callee: this.convert(callee), args: [other(this.#clauses(parts))], named: [] };
    const isName = (at: number) => parts[at + 1]?.name === 'AssignOp';
    const named = parts.flatMap((part, at): [string, Node][] =>
      isName(at) ? [[this.#textOf(part), this.convert(parts[at + 2]!)]] : [],
    );
    const args = this.#all(parts.filter((_, at) => !isName(at) && !isName(at - 1) && !isName(at - 2)));
    const target = this.convert(callee);
    // After a star, no argument's position is known.
    if (target.type === 'name' && target.name !== 'print' && parts.some(({ name }) => name === '*'))
      return { type: 'call', callee: target, args: [other(args)], named };
    // A path's `replace` takes one argument and moves the file; a string's takes two.
    const moves =
      target.type === 'member' && args.length === 1 && this.#textOf(callee.lastChild!) === 'replace';
    return { type: 'call', callee: moves ? member(target.object, 'rename') : target, args, named };
  }

  #import(statement: string): Node {
    const [, origin, names] = /^(?:from (.*?) )?import (.*)$/s.exec(statement)!;
    const base = origin?.replaceAll(' ', '');
    const module = (name: string): Node => ({ type: 'module', name });
    const imports = names!
      .split(',')
      .filter((one) => one.trim())
      .map((one) => {
        const [name, alias] = one.split(' as ').map((word) => word.replaceAll(' ', '')) as [string, string?];
        if (base === undefined)
          return other([
            bind('', module(name)),
            bind(alias ?? name.split('.')[0]!, module(alias ? name : name.split('.')[0]!)),
          ]);
        if (name === '*') return other([module(base)]);
        return other([
          bind('', module(`${base}.${name}`.replace(/^(\.+)\./, '$1'))),
          bind(alias ?? name, member(module(base), name)),
        ]);
      });
    return other(imports);
  }

  #assignment(parts: SyntaxNode[]): Node {
    const last = parts.findLastIndex(({ name }) => name === 'AssignOp');
    if (last < 0) return other();
    const values = this.#all(parts.slice(last + 1));
    const unpacks = parts.some(({ name }) => name === ',');
    return this.#bindAll(
      parts.slice(0, last),
      unpacks ? { type: 'either', choices: values } : (values[0] ?? other()),
    );
  }

  #bindAll(targets: SyntaxNode[], value: Node): Node {
    const names = targets.flatMap((target) =>
      /^(?:Tuple|Array|Parenthesized)Expression$/.test(target.name) ? childrenOf(target) : target,
    );
    const others = this.#all(names.filter(({ name }) => name !== 'VariableName'));
    const bound = names
      .filter(({ name }) => name === 'VariableName')
      .reduce((inner, name) => bind(this.#textOf(name), inner), value);
    return bind(
      '',
      others.length > 0 && bound === value
        ? other([...others, value])
        : { type: 'either', choices: [bind('', other(others)), bound] },
    );
  }

  /** The parts of a statement or comprehension, with `for … in …` and `… as …` binding their names. */
  #clauses(parts: SyntaxNode[]): Node[] {
    const nodes: Node[] = [];
    for (let at = 0; at < parts.length; at++) {
      const part = parts[at]!;
      if (part.name === 'for') {
        const end = parts.findIndex(({ name }, index) => index > at && name === 'in');
        if (end < 0) throw new SyntaxError(`\`for\` without \`in\` at offset ${part.from}`);
        nodes.push(
          this.#bindAll(parts.slice(at + 1, end), {
            type: 'either',
            choices: [this.convert(parts[end + 1]!)],
          }),
        );
        at = end + 1;
      } else if (parts[at + 1]?.name === 'as') {
        nodes.push(this.#bindAll([parts[at + 2]!], this.convert(part)));
        at += 2;
      } else if (/^(?:def|class)$/.test(parts[at - 1]?.name ?? ''))
        nodes.push(bind(this.#textOf(part), other()));
      else if (/^[A-Z]/.test(part.name)) nodes.push(this.convert(part));
    }
    return nodes;
  }
}

/** Recovering from errors is slow, so the parser is run in steps, against the clock. */
function parse(lifting: Lifting, code: string): Node {
  const parsing = parser.startParse(code);
  for (;;) {
    const tree = parsing.advance();
    if (tree) return new Converter(code).convert(tree.topNode);
    lifting.checkTime();
  }
}

export const interpret: Interpreter = (lifting, source, launch) =>
  inspect(lifting, PYTHON, source, launch, (code) => parse(lifting, code));
