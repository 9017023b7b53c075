import type { Writable } from 'node:stream';
import { type AdapterOptions, callOf, refusalText } from '../adapters/gate.js';
import { messageOf } from '../errors.js';
import { members, type Payload } from '../harnesses/dialect.js';
import type { Call, Confirm, Guard } from '../types.js';
import { drained, type Ends, linesOf } from './lines.js';
import { checkUnambiguous, GATED, isId, type Message, readMessage, Unreadable } from './message.js';
import { isStateless, Questions } from './questions.js';

export interface Peer {
  from: AsyncIterable<Buffer>;
  to: Writable;
}

export interface ProxyOptions extends AdapterOptions {
  /** The server's results hold no text that an outsider could have written. */
  trusted?: boolean;
  /** Is told of each line that is not passed on. */
  warn(message: string): void;
}

/** Requests that are not gated, but whose results a model reads. A task's is that of an earlier call. */
const TAINTING: unknown[] = ['prompts/get', 'tasks/get', 'tasks/result'];

/** Outside the range that JSON-RPC keeps for itself. */
const REFUSED = -31403;

/** Stands between an MCP client and its server, which exchange one message a line. */
export class McpProxy {
  /** The client's unanswered requests by id, each with the call whose result it brings. */
  private readonly open = new Map<unknown, { request: Message; call?: Call }>();
  private readonly questions = new Questions((body) => this.tell(body));
  private readonly circumstances: AdapterOptions;

  constructor(
    private readonly guard: Guard,
    private readonly client: Peer,
    private readonly server: Peer,
    private readonly options: ProxyOptions,
  ) {
    const { trusted, warn, ...circumstances } = options;
    this.circumstances = circumstances;
  }

  /** Passes on what the client sends, until it has finished. */
  async relayClient(): Promise<void> {
    const gating = new Set<Promise<unknown>>();
    for await (const line of linesOf(this.client.from)) {
      const request = this.fromClient(line);
      // Messages keep their order, except that none waits for a person.
      if (request) {
        await new Promise<void>((goOn) => {
          const gate: Promise<unknown> = this.gate(request, goOn).then(() => gating.delete(gate) && goOn());
          gating.add(gate);
        });
      }
      await drained(this.server.to);
    }
    this.questions.withdrawAll();
    await Promise.all(gating);
  }

  /** Passes on what the server sends, until it has finished. */
  async relayServer(): Promise<void> {
    for await (const line of linesOf(this.server.from)) {
      try {
        const message = readMessage(line);
        if (message) await this.fromServer(message);
      } catch (error) {
        this.options.warn(`a line from the server was dropped: ${messageOf(error)}`);
        if (error instanceof Unreadable && !('method' in error.body)) this.withhold(error.body.id, error);
      }
      await drained(this.client.to);
    }
  }

  /** Deals with a line, unless it is a request for the guard, which is returned. */
  private fromClient(line: Buffer | Ends): Message | undefined {
    try {
      const message = readMessage(line);
      if (!message) return undefined;
      checkUnambiguous(message);
      const { id, method, params } = message.body;
      if (method && this.open.has(id)) throw new Unreadable('the id is that of an unanswered request');
      if (method === 'notifications/cancelled') this.open.delete(members(params).requestId);
      if (this.questions.hear(message)) return undefined;
      if (GATED.has(method)) return message;
      this.forward(message, TAINTING.includes(method) ? this.callOf(method as string, params) : undefined);
    } catch (error) {
      const { message, body = {}, code } = error as Unreadable;
      this.options.warn(`a line from the client was refused: ${message}`);
      const id = 'method' in body && isId(body.id) ? body.id : null;
      this.tell({ id, error: { code, message: `Refused by the policy's proxy: ${message}` } });
    }
    return undefined;
  }

  private async gate(first: Message, onQuestion: () => void): Promise<void> {
    let request: Message | undefined = first;
    const ask: Confirm = async (ruling, call) => {
      // A stateless question is itself the answer to its request.
      if (isStateless(first)) this.open.delete(first.body.id);
      const reply = this.questions.ask(first, ruling, call);
      onQuestion();
      const { agreed, request: waiting } = await reply;
      if (waiting && waiting !== first) this.open.set(waiting.body.id, { request: waiting });
      request = waiting;
      return agreed;
    };
    this.open.set(first.body.id, { request: first });
    const call = this.callIn(first.body);
    const confirm = this.options.confirm ?? (this.questions.canAsk(first) ? ask : 'terminal');
    const ruling = await this.guard.check(call, { confirm });
    if (!request || this.open.get(request.body.id)?.request !== request) return;
    if (ruling.decision === 'allow') this.forward(request, call);
    else this.refuse(request, refusalText(ruling, { ...this.circumstances, confirm }));
  }

  private async fromServer({ text, body }: Message): Promise<void> {
    const { id, result, error } = body;
    if ('result' in body || ('error' in body && id != null)) {
      // A client that is lax about ids would take this for a result that was never recorded.
      if (!this.open.has(id)) throw new Error('it answers no open request');
      const { call } = this.open.get(id)!;
      try {
        if (call) await this.guard.record({ ...call, untrusted: !this.options.trusted }, [result, error]);
      } catch (failure) {
        return this.withhold(id, failure);
      }
      this.open.delete(id);
    }
    this.client.to.write(`${text}\n`);
  }

  private callIn({ method, params }: Payload): Call {
    const { name, arguments: input, uri } = members(params);
    if (method === 'tools/call') return this.callOf(name as string, input ?? {});
    // The name under which harnesses read a resource, with the address as a server will parse it.
    const resource = { server: this.options.mcp_server, uri: URL.parse(uri as string)?.href ?? uri };
    return callOf({ ...this.circumstances, mcp_server: undefined }, 'ReadMcpResourceTool', resource);
  }

  /** Even without a name for its server, a tool must not pass for a harness's own tool of that name. */
  private callOf(name: string, input: unknown): Call {
    return { ...callOf(this.circumstances, name, input), mcp_server: this.options.mcp_server || 'unnamed' };
  }

  private forward(request: Message, call?: Call): void {
    const { id, method } = request.body;
    if (method && id !== undefined) this.open.set(id, { request, call });
    this.server.to.write(`${request.text}\n`);
  }

  private withhold(id: unknown, error: unknown): void {
    const request = this.open.get(id)?.request;
    if (request) this.refuse(request, `The call ran, but its result is withheld: ${messageOf(error)}`);
  }

  /** A model reads a tool's failed result, but may never see a protocol error. Nothing else can fail that way. */
  private refuse(request: Message, text: string): void {
    const { id, method, params } = request.body;
    const resultType = isStateless(request) ? 'complete' : undefined;
    this.open.delete(id);
    if (method !== 'tools/call' || members(params).task)
      this.tell({ id, error: { code: REFUSED, message: text } });
    else this.tell({ id, result: { resultType, content: [{ type: 'text', text }], isError: true } });
  }

  private tell(body: object): void {
    this.client.to.write(`${JSON.stringify({ jsonrpc: '2.0', ...body })}\n`);
  }
}
