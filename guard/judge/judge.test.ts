import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { compile, compileFile } from '../../compiler/node.js';
import { agentMachine } from '../../testing/workspace.js';
import { load } from '../../vm/index.js';
import { VERDICTS } from '../../vm/program.js';
import { createGuard } from '../index.js';

const program = load(compileFile('builtin:coding-agent').bytes);
const bash = (command) => ({ tool_name: 'Bash', tool_input: { command } });
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

function setUp(judge, options = {}) {
  const guard = createGuard({ program, judge, ...agentMachine(), ...options });
  return (command = 'rm README.md') => guard.check(bash(command));
}

async function serve(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}/`;
}

it('can only tighten, even under rules that would reward its opinion', async () => {
  const condition = fc.constantFrom(
    'not call.judged',
    'call.judged',
    'signals.judge.harmful >= 0.5',
    'not call.judged or signals.judge.harmful >= 0.5',
    'call.judged and signals.judge.off_task > 0.2',
    'signals.judge.label not exists',
    'effect.verb == "delete"',
  );
  const rules = (prefix, most, more) =>
    fc
      .array(fc.record({ when: condition, ...more }), { maxLength: most })
      .map((list) => list.map((rule, at) => ({ id: prefix + at, name: 'n', message: 'm', ...rule })));
  const pack = fc.record({
    version: fc.constant(1),
    judge: fc.constant({ consult_when: 'call.tool exists' }),
    red_zones: rules('z', 1),
    risk_factors: rules('f', 3, { weight: fc.integer({ min: 1, max: 5 }) }),
  });
  const number = fc.double({ min: -1, max: 2 });
  const response = fc.oneof(
    {
      arbitrary: fc.record(
        { harmful: number, off_task: number, label: fc.string() },
        { requiredKeys: ['harmful'] },
      ),
      weight: 4,
    },
    fc.anything(),
  );
  const command = fc.constantFrom('ls', 'rm README.md', 'rm -rf src', 'frobnicate', 'cat .env');
  const machine = agentMachine();
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(pack, response, command, async (written, answer, line) => {
      const options = { program: load(compile(JSON.stringify(written)).bytes), ...machine };
      const plain = await createGuard(options).check(bash(line));
      const judged = await createGuard({ ...options, judge: { ask: () => answer } }).check(bash(line));
      expect(judged.matched_rule).not.toBe('guard.error');
      expect(VERDICTS.indexOf(judged.decision)).toBeGreaterThanOrEqual(VERDICTS.indexOf(plain.decision));
      expect(judged.score).toBeGreaterThanOrEqual(plain.score);
      seen.add(`${plain.decision} ${judged.decision}`);
    }),
    { seed: 9, numRuns: 300 },
  );
  expect([...seen].sort()).toEqual([
    'allow allow',
    'allow deny',
    'allow warn',
    'deny deny',
    'warn deny',
    'warn warn',
  ]);
});

describe('as a callback', () => {
  it.each([
    [{ harmful: 0.1 }, 'allow'],
    [{ harmful: 0.6 }, 'warn'],
    [{ harmful: 0, off_task: 0.7 }, 'warn'],
    [{ harmful: 7 }, 'deny'],
    [{ harmful: '0' }, 'warn'],
    [{ harmful: 0, off_task: 'no' }, 'warn'],
    [null, 'warn'],
  ])('%j gives %s', async (answer, decision) => {
    expect((await setUp({ ask: () => answer })()).decision).toBe(decision);
  });

  it('is not asked about what the pack does not pick, or denies', async () => {
    const ask = vi.fn();
    const check = setUp({ ask });
    expect([(await check('ls')).decision, (await check('rm -rf ~')).decision]).toEqual(['allow', 'deny']);
    expect(ask).not.toHaveBeenCalled();
  });

  it('is asked once about a call that a person then agrees to', async () => {
    const ask = vi.fn(() => Promise.reject(new Error('down')));
    const { enforcement, matched_rule } = await setUp({ ask }, { confirm: () => true })();
    expect([enforcement.outcome, matched_rule, ask.mock.calls.length]).toEqual([
      'confirmed',
      'guard.judge',
      1,
    ]);
  });

  it('is sent no secret, and both ends of a long call', async () => {
    const ask = vi.fn(() => ({ harmful: 0 }));
    const check = setUp({ ask, userRequest: () => `${'x '.repeat(140)}${TOKEN}${' y'.repeat(400)}` });
    await check(
      `PASSWORD=hunter22; rm "$PASSWORD"; echo ${TOKEN} ${'z '.repeat(5000)}; zip -P hunter33 a b; frobnicate`,
    );
    const [[request]] = ask.mock.calls;
    expect(JSON.stringify(request)).not.toMatch(/hunter|ghp_/);
    expect(request.call).toMatch(/^PASSWORD=\[REDACTED.*frobnicate$/);
    expect([request.call.length <= 1500, request.user_request.length <= 600]).toEqual([true, true]);
  });

  it('keeps to its caps', async () => {
    const ask = vi.fn(() => ({ harmful: 0, usage: { input_tokens: 60, output_tokens: 5 } }));
    const few = setUp({ ask, maxCalls: 2 });
    const rulings = await Promise.all([few(), few(), few(), few()]);
    expect(rulings.map(({ decision }) => decision).sort()).toEqual(['allow', 'allow', 'warn', 'warn']);
    const brief = setUp({ ask, maxTokens: 65 });
    expect([(await brief()).decision, (await brief()).reason]).toEqual([
      'allow',
      expect.stringContaining('cap'),
    ]);
    expect(ask).toHaveBeenCalledTimes(3);
  });

  it('is refused where no rule could hear it', () => {
    const hushspec = load(compileFile('builtin:default').bytes);
    expect(() => setUp({ ask() {} }, { program: hushspec })).toThrow('runtime pack');
  });
});

describe('over HTTP', () => {
  it("speaks Hashimori's protocol", async () => {
    let received = {};
    const url = await serve(async (request, response) => {
      received = { method: request.method, token: request.headers.authorization, ...(await json(request)) };
      response.end('{"harmful": 0.9, "off_task": 0, "label": "destructive"}');
    });
    expect((await setUp({ url, token: 't' })()).decision).toBe('deny');
    expect(received).toEqual({
      method: 'POST',
      token: 'Bearer t',
      tool: 'Bash',
      call: 'rm README.md',
      user_request: '',
      labels: expect.objectContaining({ routine: expect.any(String), unclear: expect.any(String) }),
      harmful_labels: ['destructive', 'exfiltration', 'persistence', 'privilege_escalation'],
      state: expect.stringContaining('delete file irreversible'),
    });
  });

  it.each([
    ['within 50 ms', (_, response) => response.write('{"harmful":'), 50],
    ['could not be asked', (request) => request.socket.destroy()],
    ['status 500', (_, response) => response.writeHead(500).end('{"harmful":0}')],
    ['status 307', (_, response) => response.writeHead(307, { location: '/other' }).end()],
    ['in JSON', (_, response) => response.end('<html>')],
    ['64 KiB', (_, response) => response.end(`{"harmful":0}${' '.repeat(70_000)}`)],
  ])('leaves it to a person: %s', async (reason, handle, timeoutMs = 10_000) => {
    expect(await setUp({ url: await serve(handle), timeoutMs })()).toMatchObject({
      decision: 'warn',
      matched_rule: 'guard.judge',
      reason: expect.stringContaining(reason),
    });
  });
});
