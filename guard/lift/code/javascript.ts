import { tsPlugin } from '@sveltejs/acorn-typescript';
import {
  type AnyNode,
  type CallExpression,
  type Function as FunctionNode,
  type NewExpression,
  Parser,
  type Pattern,
} from 'acorn';
import type { Interpreter, Lifting } from '../lifting.js';
import { inspect } from './inspect.js';
import { JAVASCRIPT } from './javascript-library.js';
import { bind, member, type Node, other, text } from './syntax.js';

const LENIENT = {
  ecmaVersion: 'latest',
  allowReturnOutsideFunction: true,
  allowAwaitOutsideFunction: true,
  allowImportExportEverywhere: true,
} as const;

const isNode = (value: unknown): value is AnyNode => typeof (value as AnyNode | null)?.type === 'string';
const keyOf = (key: AnyNode): string =>
  key.type === 'Identifier' ? key.name : key.type === 'Literal' ? String(key.value) : '';

function destructure(pattern: Pattern, value: Node): Node {
  switch (pattern.type) {
    case 'Identifier':
      return bind(pattern.name, value);
    case 'AssignmentPattern':
      return destructure(pattern.left, { type: 'either', choices: [value, convert(pattern.right)] });
    case 'ObjectPattern':
      return other(
        pattern.properties.map((property) =>
          property.type === 'RestElement'
            ? destructure(property.argument, value)
            : destructure(property.value, {
                type: 'member',
                object: value,
                property: property.computed ? convert(property.key) : text(keyOf(property.key)),
              }),
        ),
      );
    case 'ArrayPattern':
      return other([
        other([value]),
        ...pattern.elements.flatMap((element) =>
          element ? destructure(element, { type: 'either', choices: [value] }) : [],
        ),
      ]);
    case 'RestElement':
      return destructure(pattern.argument, value);
    default:
      return other([convert(pattern), value]);
  }
}

function convertCall({ callee, arguments: given }: CallExpression | NewExpression): Node {
  const [first] = given;
  if (callee.type === 'Identifier' && callee.name === 'require' && first?.type === 'Literal')
    return { type: 'module', name: String(first.value) };
  // In `names.forEach((name) => …)`, the parameter is each of the names.
  if (
    callee.type === 'MemberExpression' &&
    /^(?:forEach|map|flatMap|filter)$/.test(keyOf(callee.property)) &&
    (first?.type === 'ArrowFunctionExpression' || first?.type === 'FunctionExpression') &&
    first.params[0]
  ) {
    return other([
      destructure(first.params[0], { type: 'either', choices: [convert(callee.object)] }),
      convert(first.body),
    ]);
  }
  const named = given.flatMap((argument) =>
    argument.type === 'ObjectExpression'
      ? argument.properties.flatMap((property): [string, Node][] =>
          property.type === 'Property'
            ? [[keyOf(property.key), convert(property.value)]]
            : [['', convert(property)]],
        )
      : [],
  );
  const args = given.map((argument) => (argument.type === 'ObjectExpression' ? other() : convert(argument)));
  return {
    type: 'call',
    callee: convert(callee),
    // After a spread, no argument's position is known.
    args:
      callee.type === 'Identifier' && given.some(({ type }) => type === 'SpreadElement')
        ? [other(args)]
        : args,
    named,
  };
}

function convertFunction({ id, params, body }: FunctionNode, name?: string): Node {
  const parameters = params.flatMap((parameter) => (parameter.type === 'Identifier' ? parameter.name : []));
  if (name && parameters.length === params.length)
    return other([{ type: 'function', name, parameters }, convert(body)]);
  const own = name ?? id?.name;
  return other([
    ...(own ? [bind(own, other())] : []),
    ...params.map((parameter) => destructure(parameter, other())),
    convert(body),
  ]);
}

function convert(node: AnyNode): Node {
  switch (node.type) {
    case 'Literal':
      return node.regex ? other() : text(String(node.value));
    case 'TemplateLiteral':
      return {
        type: 'join',
        separator: '',
        parts: node.quasis.flatMap(({ value }, at) => [
          text(value.cooked ?? ''),
          ...node.expressions.slice(at, at + 1).map(convert),
        ]),
      };
    case 'TaggedTemplateExpression':
      return { type: 'call', callee: convert(node.tag), args: [convert(node.quasi)], named: [] };
    case 'Identifier':
      return { type: 'name', name: node.name };
    case 'MetaProperty':
      return { type: 'name', name: 'import.meta' };
    case 'MemberExpression':
      return {
        type: 'member',
        object: convert(node.object),
        property: node.computed ? convert(node.property) : text(keyOf(node.property)),
      };
    case 'CallExpression':
    case 'NewExpression':
      return convertCall(node);
    case 'ImportExpression':
      return node.source.type === 'Literal'
        ? { type: 'module', name: String(node.source.value) }
        : {
            type: 'call',
            callee: { type: 'name', name: 'require' },
            args: [convert(node.source)],
            named: [],
          };
    case 'ImportDeclaration': {
      const module: Node = { type: 'module', name: String(node.source.value) };
      if ('importKind' in node && node.importKind === 'type') return other();
      return other([
        bind('', module),
        ...node.specifiers.map((one) =>
          bind(one.local.name, one.type === 'ImportSpecifier' ? member(module, keyOf(one.imported)) : module),
        ),
      ]);
    }
    case 'ExportAllDeclaration':
    case 'ExportNamedDeclaration':
      return node.source ? { type: 'module', name: String(node.source.value) } : children(node);
    case 'VariableDeclarator':
      if (node.id.type === 'Identifier' && node.init?.type === 'ArrowFunctionExpression')
        return convertFunction(node.init, node.id.name);
      return node.init ? destructure(node.id, convert(node.init)) : other();
    case 'AssignmentExpression':
      return destructure(
        node.left,
        node.operator === '+='
          ? { type: 'join', separator: '', parts: [convert(node.left), convert(node.right)] }
          : convert(node.right),
      );
    case 'ForOfStatement': {
      const target = node.left.type === 'VariableDeclaration' ? node.left.declarations[0]!.id : node.left;
      return other([
        destructure(target, { type: 'either', choices: [convert(node.right)] }),
        convert(node.body),
      ]);
    }
    case 'FunctionDeclaration':
    case 'FunctionExpression':
    case 'ArrowFunctionExpression':
      return convertFunction(node, node.type === 'FunctionDeclaration' ? node.id?.name : undefined);
    case 'ThisExpression':
      return { type: 'name', name: 'this' };
    case 'UnaryExpression':
      return node.operator === 'typeof' ? other([bind('', convert(node.argument))]) : children(node);
    case 'Property':
    case 'PropertyDefinition':
    case 'MethodDefinition':
      return other([
        ...(node.computed ? [convert(node.key)] : []),
        ...(node.value ? [convert(node.value)] : []),
      ]);
    case 'BinaryExpression':
      return node.operator === '+'
        ? { type: 'join', separator: '', parts: [convert(node.left), convert(node.right)] }
        : children(node);
    case 'LogicalExpression':
      return { type: 'either', choices: [convert(node.left), convert(node.right)] };
    case 'ConditionalExpression':
      return {
        type: 'either',
        choices: [bind('', other([convert(node.test)])), convert(node.consequent), convert(node.alternate)],
      };
    case 'ArrayExpression':
      return { type: 'list', items: node.elements.flatMap((element) => (element ? convert(element) : [])) };
    case 'AwaitExpression':
      return convert(node.argument);
    case 'ChainExpression':
      return convert(node.expression);
    case 'ExpressionStatement':
      // A value that stands alone is there to be printed, by `node -p`.
      if (!/^(?:Member|Binary)Expression$|^TemplateLiteral$/.test(node.expression.type))
        return bind('', convert(node.expression));
      return {
        type: 'call',
        callee: { type: 'name', name: 'console.log' },
        args: [convert(node.expression)],
        named: [],
      };
    default:
      return /^TS(?:As|NonNull|Satisfies)Expression$/.test(node.type) && 'expression' in node
        ? convert(node.expression as AnyNode)
        : children(node);
  }
}

function children(node: AnyNode): Node {
  if (/^TS(?:Type|Interface)/.test(node.type) && node.type.at(-1) !== 'n') return other();
  return other(Object.values(node).flat().filter(isNode).map(convert));
}

let typed: typeof Parser | undefined;
let withMarkup: typeof Parser | undefined;

/** TypeScript's parser backtracks, which can take exponential time, so each token is read against the clock. */
function timed(parser: typeof Parser, lifting: Lifting): typeof Parser {
  // Acorn's plugins override this method, but its types leave it out.
  const Base = parser as unknown as new () => { nextToken(): void };
  return class extends Base {
    override nextToken(): void {
      lifting.checkTime();
      super.nextToken();
    }
  } as unknown as typeof Parser;
}

function parse(lifting: Lifting, source: string, file = ''): AnyNode {
  try {
    return Parser.parse(source, LENIENT);
  } catch {
    const options = { ...LENIENT, sourceType: 'module', locations: true } as const;
    // `<T>x` is a cast in one kind of file, and a tag in the other.
    if (/\.(?:jsx?|tsx)$/.test(file)) {
      withMarkup ??= Parser.extend(tsPlugin({ jsx: true }));
      return timed(withMarkup, lifting).parse(source, options);
    }
    typed ??= Parser.extend(tsPlugin());
    return timed(typed, lifting).parse(source, options);
  }
}

export const interpret: Interpreter = (lifting, source, launch) =>
  inspect(lifting, JAVASCRIPT, source, launch, (code, file) => convert(parse(lifting, code, file)));
