import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SandboxRuntimeConfigSchema } from '@anthropic-ai/sandbox-runtime';
import { matchesDomainPattern } from '@anthropic-ai/sandbox-runtime/dist/sandbox/domain-pattern.js';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { compile } from '../../compiler/index.js';
import { Differences } from '../../compiler/sandbox/confinement.js';
import { confinementsOf } from '../../compiler/sandbox/sources.js';
import { toOpenShell } from '../../compiler/sandbox/to-openshell.js';
import { toPbp } from '../../compiler/sandbox/to-pbp.js';
import { toSrt } from '../../compiler/sandbox/to-srt.js';
import { policy, scratch } from '../../testing/cli.js';
import { corpus, describeCorpus, describeIf } from '../../testing/corpora.js';
import { load } from '../../vm/index.js';

const hushspec = (rules) => ({ hushspec: '1.0.0', name: 'test', rules });
const allowlist = (read, write = []) => ({ path_allowlist: { enabled: true, read, write } });
const pbp = (files, network = 'none', caps) => ({ pbp: 1, id: 'test', files, network, process: caps });
const programOf = (document) => load(compile(JSON.stringify(document)).bytes);

function exported(document, target) {
  const program = programOf(document);
  const differences = new Differences();
  const [confinement] = confinementsOf(program.info.policies, differences);
  const text = target(confinement, differences, program.info.policies[0]);
  const allows = (type, name) => program.decide({ type, target: name }).decision === 'allow';
  return { text, allows, gaps: [...new Set(differences.gaps.map(({ rule }) => rule))] };
}

const label = fc.constantFrom('a', 'b', 'ab', '1');
const nameOf = (part) => fc.array(part, { minLength: 1, maxLength: 3 }).map((labels) => labels.join('.'));
const ADDRESSES = ['127.0.0.1', '127.0.0.2', '[::1]'];
const HOSTS = [...new Set(fc.sample(nameOf(label), 150))]
  .flatMap((name) => [name, `${name}.a.test`])
  .concat(ADDRESSES);
const hostPatterns = fc.array(
  fc.oneof(
    nameOf(fc.oneof(label, fc.constantFrom('*', '**', 'a*'))).map((name) => `${name}.test`),
    fc.constantFrom(...ADDRESSES, '**.a.test', 'A.a.test.', '*', '**', '127.0.0.*', '[*]', '[::*'),
  ),
  { maxLength: 3 },
);
const egress = fc.record({
  allow: hostPatterns,
  block: hostPatterns,
  default: fc.constantFrom('allow', 'block'),
});

describe('policy export', () => {
  const run = (document, ...args) => {
    const cwd = scratch({ 'policy.json': JSON.stringify(document) });
    return { cwd, ...policy(['export', 'policy.json', ...args], { cwd }) };
  };
  const mixed = hushspec({
    egress: { allow: ['a.test', '*.b.test'] },
    shell_commands: { forbidden_patterns: ['x'] },
  });

  it.each([[[]], [['--waive', 'rules']], [['--waive', 'rules.shell_commands']]])(
    'writes nothing, and names the rule, until each is waived: %j',
    (waivers) => {
      const { status, stdout, stderr } = run(mixed, '--to', 'srt', ...waivers);
      expect([status, stdout]).toEqual([1, '']);
      expect(stderr).toMatch(/rules\.egress\.allow\n.*\*\.b\.test/);
    },
  );

  it('says what was waived', () => {
    const { cwd, status, stderr } = run(
      mixed,
      '--to',
      'srt',
      '-o',
      'out.json',
      '--waive',
      'rules.shell_commands,rules.egress',
    );
    expect([status, stderr]).toEqual([
      0,
      expect.stringMatching(/rules\.shell_commands: .*waived.*\nrules\.egress\.allow: .*waived/),
    ]);
    expect(JSON.parse(readFileSync(join(cwd, 'out.json'), 'utf8')).network.allowedDomains).toEqual([
      'a.test',
      '*.b.test',
    ]);
  });

  it('does not replace its source', () => {
    expect(run(pbp({}), '--to', 'pbp', '-o', 'policy.json').stderr).toMatch(/also an input/);
  });

  it('refuses a policy that describes no sandbox', () => {
    const pack = {
      version: 1,
      red_zones: [{ id: 'a', name: 'a', message: 'a', when: 'a == 1' }],
    };
    expect(run(pack, '--to', 'pbp').stderr).toMatch(/describes no sandbox/);
  });
});

describe('what each target cannot express', () => {
  const OFFLINE = { egress: { default: 'block' } };
  const READ = 'rules.path_allowlist.read';
  const WRITE = 'rules.path_allowlist.write';
  const FORBIDDEN = 'rules.forbidden_paths';
  const forbid = (...patterns) => ({ forbidden_paths: { patterns } });
  it.each([
    ['whole folders', hushspec(allowlist(['/**'], ['/x/**'])), [], [], []],
    ['a read list', hushspec(allowlist(['/x/**'])), [], [], [READ]],
    ['part of a folder', hushspec(allowlist(['**'], ['/x/*.ts'])), [WRITE], [WRITE], [WRITE]],
    ['part of a folder that is granted whole', hushspec(allowlist(['**'], ['/x/*.ts', '/x/**'])), [], [], []],
    ['a folder without its contents', hushspec(allowlist(['**'], ['/usr'])), [WRITE], [WRITE], [WRITE]],
    ['writing without reading', hushspec(allowlist([], ['/x/**'])), [WRITE], [WRITE], [READ]],
    ['a denied path', hushspec(forbid('/x/**')), [FORBIDDEN], [], []],
    ['a denied pattern', hushspec(forbid('**/.env')), [FORBIDDEN], [FORBIDDEN], [FORBIDDEN]],
    [
      'a denial inside a read list',
      hushspec({ ...allowlist(['/x/**']), ...forbid('/x/y') }),
      [FORBIDDEN],
      [FORBIDDEN],
      [READ],
    ],
    ['a denial outside it', hushspec({ ...allowlist(['/x/**']), ...forbid('/xy/**') }), [], [], [READ]],
    ['a disabled block', hushspec({ tool_access: { enabled: false }, ...OFFLINE }), [], [], []],
    [
      'an extension',
      { ...hushspec(OFFLINE), extensions: { origins: {} } },
      ...Array(3).fill(['extensions.origins']),
    ],
    ['a host', hushspec({ egress: { allow: ['a.test'] } }), ['rules.egress.allow'], [], []],
    [
      'any host but one',
      hushspec({ egress: { block: ['a.test'], default: 'allow' } }),
      ['rules.egress.block'],
      ['rules.egress.default'],
      [],
    ],
    ['ports', pbp({ exec: ['/'] }, { connect_tcp_ports: [443] }), [], ['network.connect_tcp_ports'], []],
    ['an exec list', pbp({ read: ['/'], exec: ['/usr'] }), [], ['files.exec'], ['files.exec']],
    ['a cap', pbp({ exec: ['/'] }, 'none', { max_pids: 9 }), [], ['process.max_pids'], []],
    ['a star in a name', pbp({ exec: ['/'], write: ['/x/*'] }), [], ['files.write'], []],
  ])('%s', (_name, document, ...expected) => {
    expect([toPbp, toSrt, toOpenShell].map((target) => exported(document, target).gaps)).toEqual(expected);
  });

  it('a denial that a link leads into a grant', () => {
    const folder = scratch({ 'work/keys/id': '' });
    symlinkSync('work/keys', join(folder, 'keys'));
    const document = hushspec({ ...allowlist([`${folder}/work/**`]), ...forbid(`${folder}/keys/**`) });
    expect(exported(document, toPbp).gaps).toEqual([FORBIDDEN]);
  });
});

describe('PBP', () => {
  it('comes back as it was', () => {
    const source = pbp(
      { read: ['/etc'], write: ['/x'], exec: ['/bin'] },
      { connect_tcp_ports: [22] },
      { max_memory_mb: 9, max_pids: 0 },
    );
    expect(JSON.parse(exported(source, toPbp).text)).toMatchObject(source);
  });

  it('never allows a path that its HushSpec source denies', () => {
    const pathOf = (part, maxLength) =>
      fc.array(part, { minLength: 1, maxLength }).map((parts) => `/absent/${parts.join('/')}`);
    const glob = fc.tuple(
      pathOf(fc.constantFrom('a', 'b', 'ab', 'a', 'b', '*', '.', '..'), 2),
      fc.constantFrom('/**', '/**', '/**', '', '/', '**'),
    );
    const globs = fc.array(
      glob.map((parts) => parts.join('')),
      { maxLength: 2 },
    );
    const paths = fc.sample(pathOf(fc.constantFrom('a', 'b', 'ab'), 3), 40).map((path) => `${path}/file`);
    let allowed = 0;
    const isNoWider = (read, write, patterns) => {
      const { text, gaps, allows } = exported(
        hushspec({ ...allowlist(read, write), forbidden_paths: { patterns } }),
        toPbp,
      );
      if (gaps.length > 0) return;
      const result = load(compile(text).bytes);
      for (const type of ['file_read', 'file_write']) {
        const granted = paths.filter((target) => result.decide({ type, target }).decision === 'allow');
        allowed += granted.length;
        expect(granted.filter((path) => !allows(type, path))).toEqual([]);
      }
    };
    fc.assert(fc.property(globs, globs, globs, isNoWider), { numRuns: 300 });
    expect(allowed).toBeGreaterThan(100);
  });
});

describe('HushSpec', () => {
  const run = (guards, ...args) => {
    const cwd = scratch({ 'policy.json': JSON.stringify({ version: '1.5.0', guards }) });
    return policy(['export', 'policy.json', '--to', 'hushspec', ...args], { cwd });
  };

  it('is proved equivalent to a HushSpec source', () => {
    const { stdout, stderr } = policy(['export', 'builtin:cicd', '--to', 'hushspec']);
    expect(stderr).toMatch(/^proved equivalent/);
    expect(compile(stdout).policyHash).toBe(policy(['hash', 'builtin:cicd']).stdout.trim());
  });

  it("is proved no wider than Clawdstrike's default", () => {
    const { status, stderr } = policy(['export', 'builtin:clawdstrike/default', '--to', 'hushspec']);
    expect([status, stderr]).toEqual([0, expect.stringMatching(/^(stricter: .*\n)+proved no wider.*\n$/)]);
  });

  it('is not written, or called proved, where it is wider', () => {
    const guards = {
      mcp_tool: { block: ['rm_*'], default_action: 'allow' },
      ...Object.fromEntries(
        ['shell_command', 'secret_leak', 'patch_integrity'].map((name) => [name, { enabled: false }]),
      ),
    };
    expect(run(guards)).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('mcp_tool.block'),
    });
    const { status, stderr } = run(guards, '--waive', 'guards.mcp_tool.block');
    expect([status, stderr]).toEqual([
      0,
      expect.stringMatching(/guards\.mcp_tool\.block: .*rm_.* from deny to allow/),
    ]);
    expect(stderr).not.toMatch(/proved/);
  });
});

describe('OGR', () => {
  const ogr = (sandbox, config_rules = {}) => ({ config_rules, sandbox });

  it('does not allow an address that a wildcard denies', () => {
    const { text } = exported(ogr({ egress_allowlist: ['127.0.0.1'], deny_egress: ['127.*'] }), toOpenShell);
    expect(text).toContain('allowed_domains := []');
  });

  it('falls back to the hosts of config_rules, but sends them no credentials', () => {
    const document = ogr({}, { egress_allowlist: ['a.test'] });
    expect(JSON.parse(exported(document, toSrt).text).network.allowedDomains).toEqual(['a.test']);
    expect(exported(document, toOpenShell).text).toContain('"credential_endpoints": []');
  });

  it.each(['*.a.test', '{b,c}.a.test', '[bc].a.test', '?.a.test', 'b*.a.test', '*'])(
    'denies all that %s does',
    (glob) => {
      const { text, allows } = exported(ogr({ egress_allowlist: ['*.a.test'], deny_egress: [glob] }), toSrt);
      const { deniedDomains } = SandboxRuntimeConfigSchema.parse(JSON.parse(text)).network;
      expect([
        allows('egress', 'b.a.test'),
        deniedDomains.some((each) => matchesDomainPattern('b.a.test', each)),
      ]).toEqual([false, true]);
    },
  );
});

describeCorpus("OGR's own policy", () => {
  it("gives OGR's own srt settings, once the limits that srt lacks are waived", () => {
    const args = ['export', corpus('ogr/hermes.policy.json'), '--to', 'srt'];
    expect(policy(args).stderr).toMatch(/--waive sandbox\.resource_limits\.memory_mb/);
    const settings = JSON.parse(policy([...args, '--waive', 'sandbox.resource_limits']).stdout);
    expect(settings).toEqual(
      JSON.parse(readFileSync(corpus('ogr/expected/hermes.srt-settings.json'), 'utf8')),
    );
    expect(SandboxRuntimeConfigSchema.parse(settings)).toMatchObject(settings);
  });

  it("gives OGR's own OpenShell configuration", () => {
    const { stdout } = policy(['export', corpus('ogr/hermes.policy.json'), '--to', 'openshell']);
    const expected = readFileSync(corpus('ogr/expected/hermes.openshell-config.json'), 'utf8');
    expect(JSON.parse(stdout.split('config := ')[1])).toEqual(JSON.parse(expected));
  });
});

describe('srt', () => {
  it('denies all reading but what is listed, and the paths that srt grants unasked', () => {
    vi.stubEnv('HOME', '/home/someone');
    onTestFinished(() => vi.unstubAllEnvs());
    const settings = JSON.parse(
      exported(hushspec(allowlist(['/usr/**', '/tmp/**'], ['/tmp/**'])), toSrt).text,
    );
    expect(SandboxRuntimeConfigSchema.parse(settings).filesystem).toEqual({
      denyRead: ['/', '/sys'],
      allowRead: ['/usr', '/tmp'],
      allowWrite: ['/tmp'],
      denyWrite: ['/private/tmp/claude', '~/.npm/_logs', '~/.claude/debug'],
    });
  });

  it("passes srt's validator, and by srt's matcher reaches no host that the VM denies", () => {
    let reached = 0;
    const isNoWider = (rule) => {
      const { text, gaps, allows } = exported(hushspec({ egress: rule }), toSrt);
      const { network } = SandboxRuntimeConfigSchema.parse(JSON.parse(text));
      if (gaps.includes('rules.egress.allow')) return;
      const listed = (host, list) => list.some((pattern) => matchesDomainPattern(host, pattern));
      const hosts = HOSTS.filter(
        (host) => !listed(host, network.deniedDomains) && listed(host, network.allowedDomains),
      );
      reached += hosts.length;
      expect(hosts.filter((host) => !allows('egress', host))).toEqual([]);
    };
    fc.assert(fc.property(egress, isNoWider), { numRuns: 200 });
    expect(reached).toBeGreaterThan(100);
  });
});

describeIf(spawnSync('opa', ['version']).status === 0, '`opa` on PATH', 'OpenShell', () => {
  function opa(rego, query, input) {
    const module = join(scratch(), 'egress.rego');
    writeFileSync(module, rego);
    const args = ['eval', '--strict', '--format=raw', '--stdin-input', '-d', module, query];
    const { stdout, stderr } = spawnSync('opa', args, {
      input: JSON.stringify(input ?? {}),
      encoding: 'utf8',
    });
    expect(stderr).toBe('');
    return JSON.parse(stdout);
  }
  const allowedBy = (rego, connections) =>
    opa(
      rego,
      '[allowed | some each in input; allowed := data.ogr.egress.allow with input as each]',
      connections,
    );

  it('decides each host as the VM does', () => {
    const hosts = [...HOSTS, 'A.A.TEST', 'a.a.test.'];
    const tally = { true: 0, false: 0 };
    for (const rule of fc.sample(egress, 30)) {
      const { text, allows } = exported(hushspec({ egress: rule }), toOpenShell);
      const answers = allowedBy(
        text,
        hosts.map((host) => ({ host })),
      );
      expect(
        hosts.filter((host, index) => answers[index] !== allows('egress', host)),
        JSON.stringify(rule),
      ).toEqual([]);
      for (const answer of answers) tally[answer]++;
    }
    expect(Math.min(tally.true, tally.false)).toBeGreaterThan(500);
  });

  it('denies what is not a host, and knows an IPv6 address without its brackets', () => {
    const { text } = exported(
      hushspec({ egress: { block: ['a.test', '[::1]'], default: 'allow' } }),
      toOpenShell,
    );
    const hosts = ['::2', '::1', 'a.test:80', 'a.test..', 'b.test\na.test', '', 7, undefined];
    expect(
      allowedBy(
        text,
        hosts.map((host) => ({ host })),
      ),
    ).toEqual([true, ...Array(7).fill(false)]);
  });

  it('decides the hosts of an OGR policy as the VM does', () => {
    const config_rules = { egress_allowlist: ['*.a.test', '{b,ab}.test', '127.0.0.1', '[::1]'] };
    const { text, allows } = exported(
      { config_rules, sandbox: { deny_egress: ['*.b.a.test', 'a.a.test'] } },
      toOpenShell,
    );
    const hosts = [...HOSTS, 'a.test', 'b.test', 'xa.test'];
    expect(
      allowedBy(
        text,
        hosts.map((host) => ({ host })),
      ),
    ).toEqual(hosts.map((host) => allows('egress', host)));
  });

  it('holds ports', () => {
    const { text } = exported(pbp({ exec: ['/'] }, { connect_tcp_ports: [443] }), toOpenShell);
    expect(
      allowedBy(
        text,
        [443, 80, undefined].map((port) => ({ host: 'a.test', port })),
      ),
    ).toEqual([true, false, false]);
  });

  it('keeps text from the policy as text', () => {
    const hostile = '"]\nallow := true # `\\';
    const document = hushspec({
      egress: { allow: [hostile] },
      forbidden_paths: { patterns: [`/${hostile}`] },
    });
    const { text } = exported({ ...document, name: hostile }, toOpenShell);
    expect(allowedBy(text, [{ host: 'a.test' }])).toEqual([false]);
    expect(opa(text, 'data.ogr.egress.config').filesystem.deny_read).toEqual([`/${hostile}`]);
  });
});
