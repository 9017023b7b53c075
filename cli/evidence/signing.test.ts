import { appendFileSync, copyFileSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { hashPolicy } from '../../compiler/index.js';
import { createBundle } from '../../guard/evidence/bundle.js';
import { crypto } from '../../guard/evidence/digest.js';
import { createReceipt } from '../../guard/evidence/receipt.js';
import { parseSigningKey, signReceipt } from '../../guard/evidence/sign.js';
import { policy, scratch } from '../../testing/cli.js';
import { allowing, egress, hushspec } from '../../testing/evidence.js';
import { canonicalJson } from '../../vm/json.js';

const versioned = (policy_version, more) => hushspec({}, { metadata: { policy_version }, ...more });

function setUp(files) {
  const cwd = scratch({ 'p.yaml': versioned(2), ...files });
  const run = (line, input) =>
    policy(line.split(' '), { cwd, input, env: { POLICY_STATE_DIR: join(cwd, 'state') } });
  const reason = (line) => JSON.parse(run(`${line} --keyring ring.json --json`).stdout).reason;
  const read = (file) => readFileSync(join(cwd, file), 'utf8');
  const write = (file, content) =>
    writeFileSync(join(cwd, file), typeof content === 'string' ? content : JSON.stringify(content));
  run('keygen');
  run('keyring add ring.json policy.pub.pem --name ours');
  return { cwd, run, reason, read, write, sign: (line) => run(`sign ${line} --key policy.key.pem`) };
}

it('an unset variable skips no check, and a key given in place of its file is not printed', () => {
  const { cwd, run, reason, read } = setUp();
  expect(run('bundle create p.yaml --key=').status).toBe(1);
  run('bundle create p.yaml --key policy.key.pem -o b.json');
  expect(reason('bundle verify b.json')).toBeUndefined();
  expect(reason('bundle verify b.json --policy=')).toBeDefined();
  const { stderr } = policy(['sign', 'p.yaml', `--key=${read('policy.key.pem')}`], { cwd });
  expect(stderr).toBe("error: give the name of the key's file, not its text\n");
});

it("a private key is its owner's alone, and is never overwritten or taken for a keyring", () => {
  const { cwd, run, read, sign } = setUp();
  const key = read('policy.key.pem');
  expect(statSync(join(cwd, 'policy.key.pem')).mode & 0o777).toBe(0o600);
  expect(run('keygen').stderr).toContain('never overwritten');
  expect(sign('p.yaml -o policy.key.pem').stderr).toContain('also an input');
  expect(run('verify p.yaml --keyring policy.key.pem').stderr).toContain('holds a private key');
  expect(run('sign p.yaml --key policy.pub.pem').stderr).toBe(
    'error: policy.pub.pem: not a private key in PEM form\n',
  );
  expect(read('policy.key.pem')).toBe(key);
});

it('a signature outlives reformatting and retirement, but not an edit, its expiry or revocation', () => {
  const { cwd, run, reason, write, sign } = setUp();
  expect(reason('verify p.yaml')).toBe('missing_signature');
  sign('p.yaml --expires-in 1d');
  appendFileSync(join(cwd, 'p.yaml'), '\r\n# approved\r\n');
  run('keyring retire ring.json ours');
  expect(reason('verify p.yaml')).toBeUndefined();
  expect(reason('verify p.yaml --now 2999-01-01')).toBe('expired');
  expect(reason('verify p.yaml --now 2001-01-01')).toBe('signed_at_in_future');
  expect(reason('verify p.yaml --last-seen-version 3')).toBe('policy_version_rollback');
  write('p.yaml', 'not: [a policy');
  expect(reason('verify p.yaml')).toBe('content_hash_mismatch');
  write('p.yaml', versioned(2));
  sign('p.yaml');
  expect(reason('verify p.yaml')).toBe('key_retired');
  run('keyring revoke ring.json ours');
  expect(reason('verify p.yaml')).toBe('key_revoked');
});

it('revoking through a link changes the keyring that it leads to', () => {
  const { cwd, run, reason, sign } = setUp();
  sign('p.yaml');
  symlinkSync('ring.json', join(cwd, 'link.json'));
  run('keyring revoke link.json ours');
  expect(reason('verify p.yaml')).toBe('key_revoked');
});

it('retiring a key again does not accept what it has signed since', () => {
  const { run, reason, sign } = setUp();
  run('keyring retire ring.json ours --at 2020-01-01');
  sign('p.yaml');
  run('keyring retire ring.json ours');
  expect(reason('verify p.yaml')).toBe('key_retired');
});

it.each([
  ['keyring add none/ring.json policy.pub.pem', 'cannot write none/ring.json: no such file or directory'],
  ['keygen -o p.yaml/keys', 'p.yaml/keys: not a directory'],
  ['verify p.yaml', 'p.yaml is not a .pvm program: to check a signature, give --keyring'],
  ['sign p.yaml --key .', 'cannot read .: it is a folder'],
])('`policy %s` claims nothing, and says why', (line, message) => {
  expect(setUp().run(line)).toEqual({ status: 1, stdout: '', stderr: `error: ${message}\n` });
});

it('each fault of an envelope has its own reason', () => {
  const { reason, read, write, sign } = setUp();
  sign('p.yaml');
  const envelope = JSON.parse(read('p.yaml.sig'));
  for (const [change, expected] of [
    [{ format_version: '0.1' }, 'unsupported_format_version'],
    [{ algorithm: 'rsa' }, 'unsupported_algorithm'],
    [{ signed_at: '2026-02-30T00:00:00.000Z' }, 'malformed_envelope'],
    [{ note: '' }, 'malformed_envelope'],
    [{ signer: 'someone else' }, 'signature_mismatch'],
  ]) {
    write('p.yaml.sig', { ...envelope, ...change });
    expect(reason('verify p.yaml')).toBe(expected);
  }
});

it('a keyring entry whose id is not that of its key is not trusted', () => {
  const { run, reason, read, write, sign } = setUp();
  sign('p.yaml');
  run('keygen --name other');
  const ring = JSON.parse(read('ring.json'));
  write('ring.json', { ...ring, keys: [{ ...ring.keys[0], public_key: read('other.pub.pem') }] });
  expect(reason('verify p.yaml')).toBe('unknown_key_id');
});

it('a signed receipt verifies until it is changed', () => {
  const { reason, read, write } = setUp();
  const signed = signReceipt(parseSigningKey(read('policy.key.pem')), createReceipt(allowing(), egress('a')));
  write('r.json', signed);
  expect(reason('verify r.json')).toBeUndefined();
  write('r.json', { ...signed, receipt: { ...signed.receipt, decision: 'allow' } });
  expect(reason('verify r.json')).toBe('content_hash_mismatch');
});

describe('loading with a keyring', () => {
  const LOAD = 'compile p.yaml --keyring ring.json -o p.pvm';

  it('needs each base signed, pinned or built in', () => {
    const base = versioned(7, { extends: 'builtin:default' });
    const { run, write, sign } = setUp({
      'base.yaml': base,
      'p.yaml': versioned(2, { extends: 'base.yaml' }),
    });
    sign('p.yaml');
    expect(run(LOAD).stderr).toMatch(/base\.yaml: .*\(missing_signature\)/);
    sign('base.yaml');
    expect([run(LOAD).status, run(LOAD).status]).toEqual([0, 0]);

    write('pinned.yaml', versioned(1));
    write('p.yaml', versioned(2, { extends: `pinned.yaml#${hashPolicy(versioned(1))}` }));
    expect(run(LOAD).stderr).toContain('content_hash_mismatch');
    sign('p.yaml');
    expect(run(LOAD).status).toBe(0);
  });

  it('names the key in receipts, for a source and for a program', () => {
    const { run, read, sign } = setUp({ 'request.json': JSON.stringify(egress('a')) });
    const { key_id } = JSON.parse(read('ring.json')).keys[0];
    run('compile p.yaml -o p.pvm');
    for (const file of ['p.yaml', 'p.pvm']) {
      const evaluate = () =>
        run(`eval -p ${file} request.json --keyring ring.json --receipts --log log.jsonl`);
      expect(evaluate()).toMatchObject({ status: 1, stdout: '' });
      sign(file);
      expect(JSON.parse(evaluate().stdout).policy.signature).toMatchObject({ verified: true, key_id });
    }
    expect(run('log verify log.jsonl').stdout).toContain('intact, 3 entries');
  });

  it('makes a hook deny, and log why, until the policy is signed', () => {
    const { cwd, run, read, sign } = setUp();
    const event = { hook_event_name: 'PreToolUse', cwd, tool_name: 'Read', tool_input: { file_path: 'a' } };
    const lastReceipt = () => {
      run('hook claude-code -p p.yaml --keyring ring.json', JSON.stringify(event));
      return JSON.parse(read('state/log.jsonl').trim().split('\n').at(-1)).receipt;
    };
    expect(lastReceipt()).toMatchObject({
      decision: 'deny',
      matched_rule: '__hushspec_policy_unverified__',
      policy: { signature: { verified: false, reason: 'missing_signature' } },
    });
    expect(run('install claude-code -p p.yaml --keyring ring.json').stderr).toContain('missing_signature');
    sign('p.yaml');
    expect(lastReceipt()).toMatchObject({ decision: 'allow', policy: { signature: { verified: true } } });
  });

  it('refuses an older version than one loaded before', () => {
    const { cwd, run, write, sign } = setUp();
    sign('p.yaml');
    copyFileSync(join(cwd, 'p.yaml.sig'), join(cwd, 'old.sig'));
    write('p.yaml', versioned(3));
    sign('p.yaml');
    expect(run(LOAD).status).toBe(0);
    write('p.yaml', versioned(2));
    copyFileSync(join(cwd, 'old.sig'), join(cwd, 'p.yaml.sig'));
    expect(run(LOAD).stderr).toContain('policy_version_rollback');
  });
});

describe('a bundle', () => {
  function bundled() {
    const context = setUp({ 'p.yaml': versioned(2, { extends: 'builtin:strict' }) });
    context.run('bundle create p.yaml --key policy.key.pem --created-at 2026-09-15T12:00:00Z -o b.json');
    const bundle = JSON.parse(context.read('b.json'));
    return { ...context, bundle, statement: JSON.parse(Buffer.from(bundle.payload, 'base64')) };
  }

  it('is plain DSSE over a canonical statement', () => {
    const { read, bundle, statement } = bundled();
    const payload = canonicalJson(statement);
    const message = Buffer.from(
      `DSSEv1 28 application/vnd.in-toto+json ${Buffer.byteLength(payload)} ${payload}`,
    );
    expect(
      crypto().verify(null, message, read('policy.pub.pem'), Buffer.from(bundle.signatures[0].sig, 'base64')),
    ).toBe(true);
    expect(`sha256:${statement.subject[0].digest.sha256}`).toBe(hashPolicy(read('p.yaml')));
    expect(statement.predicate.chain.map(({ source }) => source)).toEqual(['builtin:strict', 'p.yaml']);
    expect(statement.predicate).not.toHaveProperty('signature_verification');
  });

  it('fails each check with its own reason', () => {
    const { run, reason, read, write, bundle, statement } = bundled();
    const { predicate } = statement;
    const key = parseSigningKey(read('policy.key.pem'));
    const check = (value, more = '') => {
      write('b.json', value);
      return reason(`bundle verify b.json${more}`);
    };
    const holding = (change) => ({ ...bundle, payload: btoa(JSON.stringify({ ...statement, ...change })) });
    const resigned = (value) => {
      const payload = atob(value.payload);
      const sig = key
        .sign(Buffer.from(`DSSEv1 28 ${value.payloadType} ${payload.length} ${payload}`))
        .toString('base64');
      return { ...value, signatures: [{ keyid: key.id, sig }] };
    };
    const stranger = { keyid: `sha256:${'1'.repeat(64)}`, sig: 'AAAA' };
    const edited = holding({ predicate: { ...predicate, resolved: {} } });

    expect(check({ ...bundle, signatures: [stranger, ...bundle.signatures] }, ' -p p.yaml')).toBeUndefined();
    expect(check(resigned(holding({ predicateType: 'other' })))).toBe('malformed_bundle');
    expect(check({ ...bundle, signatures: [stranger] })).toBe('unknown_key_id');
    expect(check({ ...bundle, signatures: [] })).toBe('dsse_signature_mismatch');
    expect(check(edited)).toBe('dsse_signature_mismatch');
    expect(check(resigned(edited))).toBe('subject_digest_mismatch');
    expect(check(bundle, ' -p builtin:default')).toBe('policy_mismatch');
    expect(check(bundle, ' -p missing.yaml')).toBe('policy_mismatch');
    expect(check(createBundle({ ...predicate, chain: predicate.chain.slice(1) }, key), ' -p p.yaml')).toBe(
      'policy_mismatch',
    );
    run('keyring retire ring.json ours --at 2026-01-01');
    expect(check(bundle)).toBe('key_retired');
    run('keyring revoke ring.json ours');
    expect(check(bundle)).toBe('key_revoked');
  });
});
