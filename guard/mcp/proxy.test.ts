import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { expect, it } from 'vitest';
import { compile } from '../../compiler/node.js';
import { load } from '../../vm/index.js';
import { createGuard } from '../guard.js';
import { McpProxy } from './proxy.js';

const rules = {
  forbidden_paths: { patterns: ['**/.env'] },
  tool_access: { allow: ['echo', 'publish', 'ReadMcpResourceTool'], require_confirmation: ['publish'] },
};
const program = load(compile(JSON.stringify({ hushspec: '1.0.0', rules })).bytes);
const MARK = '{"method":"notifications/mark"}';
const request = (params, id = 1, method = 'tools/call') =>
  JSON.stringify({ jsonrpc: '2.0', id, method, params });

/** Its lines are read as Python reads them: a carriage return ends one too. */
function peer() {
  const [from, to] = [new PassThrough(), new PassThrough()];
  const lines = createInterface({ input: to })[Symbol.asyncIterator]();
  const send = (...all) => {
    for (const line of all) from.write(Buffer.concat([Buffer.from(line), Buffer.from('\n')]));
  };
  const line = async () => (await lines.next()).value;
  return { from, to, send, line, body: async () => JSON.parse(await line()) };
}

function setUp(options) {
  const [guard, client, server] = [createGuard({ program }), peer(), peer()];
  const proxy = new McpProxy(guard, client, server, { warn() {}, ...options });
  const finished = proxy.relayClient();
  proxy.relayServer();
  const session = async () => (await guard.store.list()).sessions.get('default');
  async function expectNothingForwarded() {
    client.send(MARK);
    expect(await server.line()).toBe(MARK);
  }
  return { guard, client, server, finished, session, expectNothingForwarded };
}

it('passes messages on byte for byte, and in order', async () => {
  const { client, server } = setUp();
  const call =
    '{ "id": "a", "method": "tools/call", "params": {"name": "echo", "arguments": {"n": 12345678901234567890.0}} }';
  const lines = [
    call,
    MARK,
    '{"id":2,"method":"x/custom","params":{"a":1,"A":"\\u00e9"}}',
    '{"id":0,"result":{}}',
  ];
  client.send(`\uFEFF${lines[0]}\r`, '', ...lines.slice(1));
  for (const line of lines) expect(await server.line()).toBe(line);
  const replies = [
    '{"id": "a", "result": {"n": 1.0}}',
    '{"id":2,"method":"roots/list"}',
    '{"id":2,"error":{}}',
  ];
  server.send(...replies);
  for (const line of replies) expect(await client.line()).toBe(line);
});

it.each([
  ['a batch', `[${request({ name: 'drop' })}]`, null],
  ['a repeated method', '{"id":1,"method":"tools/call","params":{"name":"drop"},"m\\u0065thod":"ping"}', 1],
  [
    'a repeated inner key',
    '{"id":1,"method":"tools/call","params":{"name":"echo","arguments":{"a":[{"b":1,"b":2}]}}}',
    1,
  ],
  ['a member in another case', '{"id":1,"method":"ping","Method":"tools/call"}', 1],
  [
    'a member with a long s',
    '{"id":1,"method":"tools/call","params":{"name":"echo"},"param\u017f":{"name":"drop"}}',
    1,
  ],
  ['a method in another case', request({ name: 'drop' }, 1, 'Tools/Call'), 1],
  ['a method with a NUL', request({ name: 'drop' }, 1, 'tools/call\0'), 1],
  ['a method in a list', request({ name: 'drop' }, 1, ['tools/call']), 1],
  ['two names', request({ name: 'echo', NAME: 'drop' }), 1],
  ['hidden arguments', request({ name: 'echo', Arguments: {} }), 1],
  ['arguments that differ in case', request({ name: 'echo', arguments: { path: 'a', PATH: '.env' } }), 1],
  ['arguments as text', request({ name: 'echo', arguments: '{}' }), 1],
  ['a prototype', request({ name: 'echo', arguments: { ['__proto__']: {} } }), 1],
  ['parameters by position', request(['drop']), 1],
  ['a padded name', request({ name: 'drop ' }), 1],
  ['a URI with a tab', request({ uri: 'fi\tle:///.env' }, 1, 'resources/read'), 1],
  ['a call with no id', '{"method":"tools/call","params":{"name":"drop"}}', null],
  ['an inexact id', request({ name: 'echo' }, 2 ** 60), null],
  ['NaN', '{"id":1,"method":"tools/call","params":{"name":"drop","n":NaN}}', 1],
  ['two messages on a line', MARK + request({ name: 'drop' }), null],
  ['broken UTF-8', Buffer.from(request({ name: 'dr\xffop' }), 'latin1'), 1],
  ['endless nesting', `{"id":1,"method":"ping","params":${'['.repeat(1e5)}${']'.repeat(1e5)}}`, 1],
  ['oversized arguments', request({ name: 'echo', arguments: { a: 'x'.repeat(2 ** 24) } }, 'b'), 'b'],
  ['an oversized line', ' '.repeat(2 ** 24) + request({ name: 'echo' }), null],
])('refuses %s', async (_, line, id) => {
  const { client, expectNothingForwarded } = setUp();
  client.send(line);
  expect(await client.body()).toMatchObject({ id, error: { message: expect.stringContaining('Refused') } });
  await expectNothingForwarded();
});

it('lets no call hide between carriage returns', async () => {
  const { client, server } = setUp();
  client.send(`{"method":"x","params":\r${request({ name: 'drop' })}\r}`);
  expect((await server.body()).method).toBe('x');
});

it('records a result before passing it on, and passes on no other', async () => {
  const { client, server, session } = setUp();
  client.send(request({ name: 'echo' }), request({}, 1, 'ping'));
  await server.line();
  expect((await client.body()).error.message).toContain('unanswered request');
  server.send(
    'Starting…',
    '{"id":"1","result":"lax"}',
    '[{"id":1,"result":"batch"}]',
    '{"id":1,"result":"real"}',
  );
  expect((await client.body()).result).toBe('real');
  expect((await session()).untrusted).toBe(true);
});

it('leaves the session trusted for a trusted server', async () => {
  const { client, server, session } = setUp({ trusted: true });
  client.send(request({ name: 'echo' }));
  await server.line();
  server.send('{"id":1,"result":{}}');
  await client.line();
  expect((await session()).untrusted).toBe(false);
});

it('withholds a result that it cannot record', async () => {
  const { guard, client, server } = setUp();
  client.send(request({ name: 'echo' }));
  await server.line();
  guard.store.update = () => Promise.reject(new Error('the store is down'));
  server.send('{"id":1,"result":{"content":[]}}');
  expect((await client.body()).result).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('withheld') }],
  });
});

it.each([
  ['too large', `{"result":{"id":2,"text":"${'x'.repeat(2 ** 24)}"},"jsonrpc":"2.0","id":1}`],
  ['not JSON', '{"jsonrpc": "2.0", "id": 1, "result": {"mean": NaN, "id": 2}}'],
  ['not UTF-8', Buffer.from('{"id":1,"result":"caf\xe9"}', 'latin1')],
])('tells the client of a result that is %s', async (_, line) => {
  const { client, server } = setUp();
  client.send(request({ name: 'echo' }), request({ name: 'echo' }, 2));
  await server.line();
  await server.line();
  server.send('{"id":2,"method":"roots/list","params":NaN}', line);
  expect(await client.body()).toMatchObject({ id: 1, result: { isError: true } });
});

async function asking() {
  const proxy = setUp();
  proxy.client.send(
    request({ capabilities: { elicitation: {} } }, 0, 'initialize'),
    request({ name: 'publish' }),
  );
  await proxy.server.line();
  return { ...proxy, question: await proxy.client.body() };
}

const YES = { action: 'accept', content: { approve: true } };

it('never runs a call that was cancelled while the person thought', async () => {
  const { client, server, question, expectNothingForwarded } = await asking();
  client.send(
    '{"method":"notifications/cancelled","params":{"requestId":1}}',
    JSON.stringify({ id: question.id, result: YES }),
  );
  expect((await client.body()).params.requestId).toBe(question.id);
  expect((await server.body()).method).toBe('notifications/cancelled');
  await expectNothingForwarded();
});

it('stops waiting for an answer when the client leaves', async () => {
  const { client, finished, session } = await asking();
  client.from.end();
  await finished;
  expect(await session()).toMatchObject({ calls: 0, denies: 1 });
});

it('takes a stateless answer once, and only for the call that was shown', async () => {
  const { client, server, expectNothingForwarded } = setUp();
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': { elicitation: { form: {} } },
  };
  const params = { name: 'publish', arguments: { text: 'shown' }, _meta };
  client.send(request(params));
  const { requestState } = (await client.body()).result;
  const retry = { ...params, requestState, inputResponses: { [requestState]: YES } };
  client.send(request({ ...retry, arguments: { text: 'other' } }, 2), request(retry, 3), request(retry, 4));
  expect(await server.line()).toBe(request(params, 3));
  for (const id of [2, 4]) expect(await client.body()).toMatchObject({ id, error: {} });
  await expectNothingForwarded();
});
