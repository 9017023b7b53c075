import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import * as openai from '@openai/agents-core';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents-core/testing';
import { generateText, stepCountIs, tool } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { compile, compileFile } from '../../compiler/node.js';
import { scratch } from '../../testing/cli.js';
import { blocksOf } from '../../testing/manual.js';
import { load } from '../../vm/index.js';
import { claudeHooks, createGuard, guardOpenAITools, guardVercelTools, openAIGuardrails } from '../index.js';

const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const programOf = (rules) => load(compile(JSON.stringify({ hushspec: '1.0.0', rules })).bytes);
const program = programOf({
  forbidden_paths: { patterns: ['**/.env'] },
  tool_access: { block: ['mcp__crm__drop'], require_confirmation: ['write_file'], default: 'allow' },
});
const newGuard = (options) => createGuard({ program, workspace: scratch(), ...options });
const sessionOf = async (guard, id = 'default') => (await guard.store.list()).sessions.get(id);
const parameters = z.object({ path: z.string(), command: z.string().nullish() });

openai.setTracingDisabled(true);

async function runVercel(tools, name, input) {
  const step = (part, unified) => ({
    content: [part],
    finishReason: { unified },
    usage: { inputTokens: {}, outputTokens: {} },
    warnings: [],
  });
  const steps = [
    step({ type: 'tool-call', toolCallId: '1', toolName: name, input: JSON.stringify(input) }, 'tool-calls'),
    step({ type: 'text', text: 'done' }, 'stop'),
  ];
  const model = new MockLanguageModelV3({ doGenerate: async () => steps.shift() });
  await generateText({ model, tools, prompt: 'go', stopWhen: stepCountIs(2) });
  return model.doGenerateCalls[1].prompt.at(-1).content[0].output.value;
}

async function runOpenAI(config, item) {
  const model = new ScriptedModel([[item], [assistantMessage('done')]]);
  await openai.run(new openai.Agent({ name: 'a', model, ...config }), 'go');
  return JSON.stringify(model.lastCall.request.input.at(-1).output);
}

/** Each has a model call one tool, and gives what the model is then told. */
const DRIVERS = {
  vercel: (guard, name, input, execute, options) =>
    runVercel(
      guardVercelTools(guard, { [name]: tool({ inputSchema: parameters, execute }) }, options),
      name,
      input,
    ),

  openai(guard, name, input, execute, options) {
    const errorFunction = (_, { message }) => message;
    const tools = guardOpenAITools(
      guard,
      [openai.tool({ name, description: '', parameters, execute, errorFunction })],
      options,
    );
    return runOpenAI({ tools }, functionCall(name, input, { callId: '1' }));
  },

  async claude(guard, tool_name, tool_input, execute, options) {
    const hooks = claudeHooks(guard, options);
    const fire = (hook_event_name, more) =>
      hooks[hook_event_name][0].hooks[0]({
        hook_event_name,
        tool_name,
        tool_input,
        tool_use_id: '1',
        ...more,
      });
    const answer = await fire('PreToolUse');
    if (answer.hookSpecificOutput?.permissionDecision === 'deny')
      return answer.hookSpecificOutput.permissionDecisionReason;
    expect(answer).toEqual({});
    return execute().then(
      (tool_response) => fire('PostToolUse', { tool_response }).then(() => tool_response),
      ({ message }) => fire('PostToolUseFailure', { error: message }).then(() => message),
    );
  },
};

describe.each(Object.entries(DRIVERS))('%s', (_, drive) => {
  async function attempt(guard, name, path, options) {
    const execute = vi.fn(async () => 'it ran');
    const told = await drive(guard, name, { path }, execute, options);
    expect(execute).toHaveBeenCalledTimes(told.includes('it ran') ? 1 : 0);
    return told;
  }

  it('runs what is allowed, and tells the model why the rest is not', async () => {
    const guard = newGuard();
    expect(await attempt(guard, 'read_file', 'a.txt', { session_id: 's' })).toContain('it ran');
    expect(await attempt(guard, 'read_file', '.env', { session_id: 's' })).toMatch(
      /Denied by policy.*forbidden_paths/,
    );
    expect(await attempt(guard, 'read_file', '.env', { minimal: true })).toMatch(
      /Denied by policy \(incident/,
    );
    expect(await sessionOf(guard, 's')).toMatchObject({ calls: 1, denies: 1 });
  });

  it('refuses a warning unless a person agrees', async () => {
    const write = (guard, options) => attempt(guard, 'write_file', 'a.txt', options);
    expect(await write(newGuard())).toContain('nobody to ask');
    expect(await write(newGuard({ confirm: () => true }))).toContain('it ran');
    expect(await write(newGuard(), { confirm: async () => true })).toContain('it ran');
    expect(await write(newGuard(), { confirm: () => 'yes' })).toContain('it was not given');
    expect(await write(newGuard(), { confirm: () => Promise.reject(new Error('no screen')) })).toContain(
      'no screen',
    );
  });

  it('neither counts nor is tainted by a warning that it refuses', async () => {
    const guard = newGuard({ program: load(compileFile('builtin:coding-agent').bytes) });
    expect(await attempt(guard, 'read_file', '.env')).toContain('nobody to ask');
    expect(await sessionOf(guard)).toMatchObject({ calls: 0, max_sensitivity: 0 });
  });

  it.each([
    ['returns', async () => TOKEN],
    ['gives as its JSON', async () => Object.create({ toJSON: () => TOKEN })],
    ['throws', () => Promise.reject(new Error(TOKEN))],
  ])('taints the session with what a tool %s', async (_, execute) => {
    const guard = newGuard();
    await drive(guard, 'read_file', { path: 'a.txt' }, execute);
    expect((await sessionOf(guard)).max_sensitivity).toBe(3);
  });

  it('does not run a delete on the strength of its rewrite', async () => {
    const program = load(compileFile(['builtin:coding-agent', 'builtin:undo']).bytes);
    const guard = newGuard({ program, workspace: scratch({ 'src/a.ts': '' }) });
    const execute = vi.fn(async () => 'it ran');
    const input = { command: 'rm -r src', path: '' };
    expect(await drive(guard, 'bash', input, execute, { rewrite: true })).toContain('nobody to ask');
    expect(execute).not.toHaveBeenCalled();
  });

  it('follows a swap, but not a bad one', async () => {
    const guard = newGuard();
    expect(() => guard.swap(undefined)).toThrow();
    expect(await attempt(guard, 'read_file', '.env')).toContain('Denied');
    guard.swap(programOf({}));
    expect(await attempt(guard, 'read_file', '.env')).toContain('it ran');
  });
});

it('lets a Vercel tool stream, recording each part before it is seen', async () => {
  const guard = newGuard();
  const execute = async function* () {
    yield TOKEN;
    yield 'last';
  };
  const tools = guardVercelTools(guard, { read_file: tool({ inputSchema: parameters, execute }) });
  expect((await tools.read_file.execute({ path: 'a.txt' }, {}).next()).value).toBe(TOKEN);
  expect((await sessionOf(guard)).max_sensitivity).toBe(3);
  expect(await runVercel(tools, 'read_file', { path: 'a.txt' })).toBe('last');
  expect(await runVercel(tools, 'read_file', { path: '.env' })).toContain('Denied');
});

it('throws on tools that run elsewhere', () => {
  expect(() => guardVercelTools(newGuard(), { ask: tool({ inputSchema: parameters }) })).toThrow(
    'ask cannot be guarded',
  );
  const hosted = openai.shellTool({ environment: { type: 'container_auto' } });
  expect(() => guardOpenAITools(newGuard(), [hosted])).toThrow('shell cannot be guarded');
});

it("guards OpenAI's shell and patch tools", async () => {
  const output = [{ stdout: 'it ran', stderr: '', outcome: { type: 'exit', exitCode: 0 } }];
  const tools = guardOpenAITools(newGuard(), [
    openai.shellTool({ shell: { run: async () => ({ output }) } }),
    openai.applyPatchTool({ editor: { createFile: async () => ({ output: 'it ran' }) } }),
  ]);
  const call = (item) => runOpenAI({ tools }, { callId: '1', status: 'completed', ...item });
  const shell = (...commands) => call({ type: 'shell_call', action: { commands } });
  const create = (path) =>
    call({ type: 'apply_patch_call', operation: { type: 'create_file', path, diff: '+a' } });
  for (const told of [await shell('ls'), await create('a.txt')]) expect(told).toContain('it ran');
  for (const told of [await shell('ls', 'cat .env'), await create('.env')])
    expect(told).toContain('forbidden_paths');
});

it("guards an OpenAI agent's MCP server", async () => {
  const server = {
    name: 'crm',
    listTools: async () => [{ name: 'drop', inputSchema: { type: 'object', properties: {} } }],
    callTool: vi.fn(),
    ...openAIGuardrails(newGuard(), { mcp_server: 'crm' }),
  };
  expect(await runOpenAI({ mcpServers: [server] }, functionCall('drop', {}, { callId: '1' }))).toContain(
    'tool_access.block',
  );
  expect(server.callTool).not.toHaveBeenCalled();
});

it("denies before Claude's hook runs out of time", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const [{ hooks, timeout }] = claudeHooks(newGuard(), { confirm: () => new Promise(() => {}) }).PreToolUse;
  const answer = hooks[0]({ tool_name: 'write_file', tool_input: { path: 'a.txt' } });
  await vi.advanceTimersByTimeAsync(timeout * 1000 - 1);
  expect((await answer).hookSpecificOutput.permissionDecision).toBe('deny');
});

describe("the manual's examples", () => {
  const [setUp, claude, vercel, agents] = blocksOf('embedding.md', 'js');
  const common = `${setUp}
    import { z } from 'zod';
    const prompt = 'go';
    const parameters = z.object({ command: z.string() });
    const execute = async () => 'it ran';
    const input = JSON.stringify({ command: 'rm -rf ~' });`;
  const programs = {
    claude: `${common}${claude}`,
    vercel: `${common}
      import { tool } from 'ai';
      import { MockLanguageModelV3 } from 'ai/test';
      const content = [{ type: 'tool-call', toolCallId: '1', toolName: 'bash', input }];
      const usage = { inputTokens: {}, outputTokens: {} };
      const finishReason = { unified: 'tool-calls' };
      const model = new MockLanguageModelV3({ doGenerate: Object({ content, usage, finishReason, warnings: [] }) });
      const tools = { bash: tool({ inputSchema: parameters, execute }) };
      ${vercel}
      console.log(result.content);`,
    agents: `${common}
      import { applyPatchTool, MCPServerStdio, setTracingDisabled, shellTool, tool } from '@openai/agents-core';
      import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents-core/testing';
      import { openAIGuardrails } from 'policyvm/guard';
      setTracingDisabled(true);
      const model = new ScriptedModel([[functionCall('bash', input, { callId: '1' })], [assistantMessage('done')]]);
      const tools = [
        tool({ name: 'bash', description: '', parameters, execute }),
        shellTool({ shell: Object() }),
        applyPatchTool({ editor: Object() }),
      ];
      new MCPServerStdio({ command: 'unused', ...openAIGuardrails(guard, { mcp_server: 'crm' }) });
      ${agents}
      console.log(JSON.stringify(result.output));`,
  };

  // Claude's is not run, since it would start Claude Code.
  it.each(['vercel', 'agents'])('run for %s', (name) => {
    const { stdout, stderr } = spawnSync(process.execPath, ['--input-type=module'], {
      input: programs[name],
      encoding: 'utf8',
    });
    expect(stdout, stderr).toContain('Denied by policy');
  });

  it("fit each SDK's types", () => {
    const folder = mkdtempSync('dist/examples-');
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const [name, text] of Object.entries(programs)) writeFileSync(`${folder}/${name}.ts`, text);
    const paths = {
      policyvm: ['../../compiler/node.ts'],
      'policyvm/vm': ['../../vm/index.ts'],
      'policyvm/guard': ['../../guard/index.ts'],
    };
    const config = { extends: '../../tsconfig.json', compilerOptions: { paths }, include: ['*.ts'] };
    writeFileSync(`${folder}/tsconfig.json`, JSON.stringify(config));
    const { status, stdout } = spawnSync('npx', ['tsc', '-p', folder], { encoding: 'utf8' });
    expect([status, stdout]).toEqual([0, '']);
  });
});
