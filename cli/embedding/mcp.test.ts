import { join, resolve } from 'node:path';
import * as current from '@modelcontextprotocol/client';
import * as currentStdio from '@modelcontextprotocol/client/stdio';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, it, onTestFinished } from 'vitest';
import { POLICY_BIN, policy, scratch } from '../../testing/cli.js';
import { blocksOf } from '../../testing/manual.js';

const SERVER = resolve('testing/mcp-server.mjs');
const INFO = { name: 'test', version: '1.0.0' };
const FILES = {
  'server.js': `import(${JSON.stringify(SERVER)});`,
  'policy.yaml': `
hushspec: 1.0.0
rules:
  forbidden_paths: { patterns: ['**/.env'] }
  tool_access:
    allow: [echo, leak, publish, ReadMcpResourceTool]
    require_confirmation: [publish]
    block: [drop]`,
  'tools.yaml': `
tools:
  crm/leak: { verb: read }
  crm/send: { verb: egress, surface: network, object: 'https://{text}' }`,
};

const REVISIONS = {
  '2025-11-25'(answer) {
    const client = new Client(INFO, { capabilities: answer ? { elicitation: {} } : {} });
    if (answer) client.setRequestHandler(ElicitRequestSchema, answer);
    return [client, StdioClientTransport];
  },
  '2026-07-28'(answer) {
    const capabilities = answer ? { elicitation: { form: {} } } : {};
    const client = new current.Client(INFO, {
      capabilities,
      versionNegotiation: { mode: { pin: '2026-07-28' } },
    });
    if (answer) client.setRequestHandler('elicitation/create', answer);
    return [client, currentStdio.StdioClientTransport];
  },
};

function machine() {
  const cwd = scratch(FILES);
  return { cwd, env: { POLICY_STATE_DIR: scratch() } };
}

describe.each(Object.entries(REVISIONS))(
  "between the SDK's client and server, in revision %s",
  (_, clientOf) => {
    async function connect(
      place,
      { answer, args = JSON.parse(blocksOf('embedding.md', 'json')[0]).args } = {},
    ) {
      const [client, Transport] = clientOf(answer);
      await client.connect(
        new Transport({ command: process.execPath, args: [POLICY_BIN, ...args], ...place }),
      );
      onTestFinished(() => client.close());
      async function call(name, input = {}) {
        const { content, isError } = await client.callTool({ name, arguments: input });
        return `${isError ? 'refused: ' : ''}${content[0].text}`;
      }
      return { client, call };
    }

    it('gates tools and resources, and obeys the terminal', async () => {
      const place = machine();
      const { client, call } = await connect(place);
      expect((await client.listTools()).tools).toHaveLength(5);
      expect(await call('echo')).toBe('it ran');
      expect(await call('drop')).toMatch(/^refused: Denied by policy.*tool_access\.block/);
      expect((await client.readResource({ uri: 'file:///app/notes.txt' })).contents[0].text).toBe(
        'it was read',
      );
      await expect(client.readResource({ uri: 'file:///app/%2eenv' })).rejects.toThrow('forbidden_paths');

      const [, incident] = /policy approve (\S+)`/.exec(await call('publish'));
      policy(['approve', incident], place);
      expect(await call('publish')).toBe('it ran');
      policy(['panic'], place);
      expect(await call('echo')).toContain('panic');
      expect(policy(['log', 'verify', join(place.env.POLICY_STATE_DIR, 'log.jsonl')]).status).toBe(0);
    });

    it('asks through the client, and takes only a yes', async () => {
      const answers = [
        { action: 'accept', content: { approve: true } },
        { action: 'accept', content: { approve: false } },
        { action: 'decline' },
      ];
      const asked = [];
      async function answer({ params }) {
        asked.push(params.message, await call('echo', { text: 'meanwhile' }));
        return answers.shift();
      }
      const { call } = await connect(machine(), { answer });
      expect(await call('publish', { text: 'the news' })).toBe('the news');
      expect(asked).toEqual([expect.stringContaining('publish {"text":"the news"}'), 'meanwhile']);
      for (const _ of [1, 2]) expect(await call('publish')).toMatch(/^refused: .*it was not given/);
    });

    it("lets one server's result taint calls to another", async () => {
      const place = machine();
      const flags = '-p builtin:coding-agent -p tools.yaml --name crm --session both'.split(' ');
      const args = ['mcp', ...flags, '--', process.execPath, SERVER];
      const [first, second] = await Promise.all([connect(place, { args }), connect(place, { args })]);
      expect(await second.call('send', { text: 'example.com' })).not.toContain('tainted-session');
      await first.call('leak');
      expect(await second.call('send', { text: 'example.com' })).toMatch(/^refused: Denied.*tainted-session/);
    });
  },
);

it("exits with its server's status, after passing on its last words", () => {
  const server =
    'console.log(JSON.stringify({ method: process.env.POLICY_TOKEN ?? process.env.POLICY_JUDGE_TOKEN ?? "bye" })); process.exitCode = 7';
  const { env } = machine();
  const result = policy(['mcp', '--', process.execPath, '-e', server], {
    env: { ...env, POLICY_TOKEN: 'secret', POLICY_JUDGE_TOKEN: 'secret' },
  });
  expect([result.status, result.stdout]).toEqual([7, '{"method":"bye"}\n']);
});

it.each([
  [['--', './missing'], 'cannot start ./missing: there is no such program'],
  [['--expect', 'sha256:0', '--', 'node', 'server.js'], 'not the expected'],
])('fails on %j', (args, message) => {
  expect(policy(['mcp', ...args], machine())).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});
