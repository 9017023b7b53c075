import { messageOf } from '../errors.js';
import { denial, explained } from '../harnesses/answer.js';
import { mcpToolName } from '../harnesses/dialect.js';
import type { Call, CheckOptions, Guard, Ruling } from '../types.js';

/** What is true of every call that goes through an adapter, such as its `session_id`, and who is asked. */
export interface AdapterOptions
  extends Pick<CheckOptions, 'confirm'>,
    Omit<Call, 'tool_name' | 'tool_input' | 'tool_use_id'> {
  /** Tell the model nothing about a refusal but its incident id. */
  minimal?: boolean;
}

/** A refusal, for SDKs that show the model what a tool throws. */
export class PolicyRefusal extends Error {
  override name = 'PolicyRefusal';

  constructor(
    message: string,
    readonly ruling: Ruling,
  ) {
    super(message);
  }
}

/** What the model is told of a call that may not run. */
export function refusalText(ruling: Ruling, { confirm, minimal }: AdapterOptions): string {
  if (minimal || ruling.evaluated !== 'warn' || confirm === 'terminal') return denial(ruling, minimal);
  const why = ruling.decision === 'warn' ? 'there is nobody to ask' : 'it was not given';
  return `This needs a person's approval, and ${why}: ${explained(ruling)}`;
}

export function callOf(options: AdapterOptions, name: string, input: unknown, id?: string): Call {
  const { confirm, minimal, ...circumstances } = options;
  const tool_name = (options.mcp_server && mcpToolName(options.mcp_server, name)) || name;
  return { ...circumstances, tool_name, tool_input: input, tool_use_id: id };
}

/** Gives nothing if the call may run. */
export async function refusalOf(
  guard: Guard,
  call: Call,
  options: AdapterOptions,
): Promise<PolicyRefusal | undefined> {
  // An adapter runs the call as it was sent, never a rewrite of it.
  const ruling = await guard.check(call, { confirm: options.confirm, final: true });
  return ruling.decision === 'allow' ? undefined : new PolicyRefusal(refusalText(ruling, options), ruling);
}

/** Runs a tool if the call may run, and otherwise throws. Nothing that it gives or throws is passed on unrecorded. */
export async function* gatedStream<Output>(
  guard: Guard,
  call: Call,
  options: AdapterOptions,
  run: () => Output | PromiseLike<Output> | AsyncIterable<Output>,
): AsyncGenerator<Output> {
  const refusal = await refusalOf(guard, call, options);
  if (refusal) throw refusal;
  try {
    const result = run();
    const outputs = Symbol.asyncIterator in Object(result) ? result : [result];
    for await (const output of outputs as AsyncIterable<Output>) {
      await guard.record(call, output);
      yield output;
    }
  } catch (error) {
    await guard.record(call, messageOf(error));
    throw error;
  }
}

/** The same, for a tool with one result. */
export async function gated<Output>(...args: Parameters<typeof gatedStream<Output>>): Promise<Output> {
  let last: Output | undefined;
  for await (const output of gatedStream(...args)) last = output;
  return last as Output;
}

/** A copy with some members replaced. SDKs keep hidden ones on their tools, which a spread would lose. */
export function copyWith<Tool extends object>(tool: Tool, members: object): Tool {
  const descriptors = {
    ...Object.getOwnPropertyDescriptors(tool),
    ...Object.getOwnPropertyDescriptors(members),
  };
  return Object.create(Object.getPrototypeOf(tool), descriptors);
}

export function unguardable(name: string): TypeError {
  return new TypeError(
    `the tool ${name} cannot be guarded, as the guard never sees it run; give it to the SDK directly`,
  );
}
