import { type Command, type PipelineNode, parse, type Word, type WordPart } from 'unbash';

/** An `rm` that stands by itself in a line, with no option that a move could not honour. */
export interface Removal {
  start: number;
  end: number;
  options: string[];
  recursive: boolean;
  force: boolean;
  operands: Word[];
  /** As written. */
  redirects: string[];
  /** Whether nothing that could change the disk runs before it. */
  first: boolean;
}

/** After one of these, the shell's folder or the meaning of a command is not known. */
const CHANGES_THE_SHELL =
  /^(?:cd|pushd|popd|source|\.|eval|builtin|command|exec|alias|set|shopt|setopt|export|trap)$/;

/** The plain removals in a line, as far as it can be followed, and where a leading `cd` takes it. */
export function findRemovals(line: string): { folder: string; removals: Removal[] } {
  const { commands: statements, errors } = parse(line);
  if (errors?.length || line.includes('\r') || statements.some(({ background }) => background))
    return { folder: '.', removals: [] };
  const nodes = statements.flatMap(({ command }) =>
    command.type === 'AndOr' ? command.commands : [command],
  );
  const folder = folderEntered(nodes[0]);
  const rest = nodes.slice(folder === undefined ? 0 : 1);
  const lost = rest.findIndex((node) => !leavesTheShellAlone(node));
  const removals = rest
    .slice(0, lost < 0 ? undefined : lost)
    .flatMap((node, index) => (node.type === 'Command' && removalOf(node, line, index === 0)) || []);
  return { folder: folder ?? '.', removals };
}

/** Whether the shell passes the word on as its `value`. */
export const isLiteral = ({ text, parts = [] }: Word): boolean => text[0] !== '~' && parts.every(isText);

/** Whether the names that the word stands for depend on the disk alone. */
const isPattern = ({ parts = [] }: Word): boolean =>
  parts.every(
    (part) => isText(part) || (/^(?:Glob|BraceExpansion)$/.test(part.type) && !/[$`(]/.test(part.text)),
  );

function isText(part: WordPart): boolean {
  if (part.type === 'DoubleQuoted') return part.parts.every(isText);
  return part.type === 'Literal' || part.type === 'SingleQuoted' || part.type === 'AnsiCQuoted';
}

function folderEntered(node: PipelineNode | undefined): string | undefined {
  if (node?.type !== 'Command' || node.name?.text !== 'cd' || node.prefix.length > 0) return undefined;
  const [word, extra] = node.suffix;
  // `cd` reads `..` without regard to links, and `-` as an option.
  const isPlain = word?.type === 'Word' && !extra && isLiteral(word) && !/^-|\.\./.test(word.value);
  return isPlain ? word.value : undefined;
}

function leavesTheShellAlone(node: PipelineNode): boolean {
  if (node.type === 'Pipeline') return node.commands.every(leavesTheShellAlone);
  return (
    node.type === 'Command' && !!node.name && isLiteral(node.name) && !CHANGES_THE_SHELL.test(node.name.value)
  );
}

function removalOf(command: Command, line: string, first: boolean): Removal | undefined {
  const { name, prefix, args, redirects, pos: start, end } = command;
  if (name?.value !== 'rm' || prefix.length > 0) return undefined;
  const words = args.filter((word) => word.type === 'Word');
  const isPlain = words.length === args.length && words.every(isPattern);
  if (!isPlain || redirects.some(({ type }) => type !== 'Redirect')) return undefined;

  const separator = words.find(({ value }) => value === '--');
  const flags = words.filter(({ value, pos }) => /^-./s.test(value) && pos < (separator?.pos ?? end));
  const options = flags.map(({ value }) => value);
  if (!options.every((option) => /^(?:-[rRfv]+|--recursive|--force|--verbose)$/.test(option)))
    return undefined;
  return {
    start,
    end,
    options,
    recursive: options.some((option) => /^(?:-\w*[rR]|--recursive)/.test(option)),
    force: options.some((option) => /^(?:-\w*f|--force)/.test(option)),
    operands: words.filter((word) => word !== separator && !flags.includes(word)),
    redirects: redirects.map(({ pos, end }) => line.slice(pos, end)),
    first,
  };
}
