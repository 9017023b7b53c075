import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { scratch } from '../../testing/cli.js';
import { allowing, egress, linesOf, writeLog } from '../../testing/evidence.js';
import { canonicalJson } from '../../vm/json.js';
import { ChainReader, verifyLog } from './chain.js';
import { sha256 } from './digest.js';
import { isCanonical } from './entry-hash.js';
import { parseKeyring } from './keyring.js';
import { openLog } from './log.js';
import { archivesOf } from './log-files.js';
import { createReceipt } from './receipt.js';
import { generateKeyPair } from './sign.js';

const program = allowing('good.example');
const REQUESTS = ['good.example', 'bad.example', 'é"\\\n'].map(egress);

function newLog(options) {
  const file = join(scratch(), 'my logs', 'log.jsonl');
  return { file, receipts: writeLog(file, program, REQUESTS, { log: options }) };
}

const allFiles = (file) => [...archivesOf(file), file];

function idsIn(file) {
  const reader = new ChainReader(allFiles(file));
  const ids = [...reader.receipts()].map(({ receipt_id }) => receipt_id);
  expect(reader.state.broken).toBeUndefined();
  return ids;
}

it('announces each change of policy before its receipts, in a private file', () => {
  const { file } = newLog();
  writeLog(file, allowing('other.example'), [egress('a')]);
  const entries = linesOf(file).map((line) => JSON.parse(line));
  expect(entries.map(({ entry_type }) => entry_type).join()).toBe(
    'policy_loaded,receipt,receipt,receipt,policy_swapped,receipt',
  );
  expect(entries[4].policy_event.previous_content_hash).toBe(program.info.policy_hash);
  expect(verifyLog([file])).toEqual({ files: [file], entries: 6, signed: 0, head: entries[5].entry_hash });
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

it('takes receipts of several policies at once', () => {
  const file = join(scratch(), 'log.jsonl');
  const receipts = [program, program, allowing('other.example')].map((each) =>
    createReceipt(each, egress('a')),
  );
  openLog(file).appendAll(receipts);
  expect(
    linesOf(file)
      .map((line) => JSON.parse(line).entry_type)
      .join(),
  ).toBe('policy_loaded,receipt,receipt,policy_swapped,receipt');
  expect(idsIn(file)).toEqual(receipts.map(({ receipt_id }) => receipt_id));
});

describe('tampering', () => {
  const rehashed = (line, change) => {
    const { entry_hash, ...body } = { ...JSON.parse(line), ...change };
    return JSON.stringify({ ...body, entry_hash: sha256(canonicalJson(body)) });
  };

  it.each([
    ['an edit', (lines) => lines.with(2, lines[2].replace('bad.', 'sad.')), 3, 'entry_hash_mismatch'],
    ['a removal', (lines) => lines.toSpliced(1, 1), 2, 'sequence_gap'],
    ['removing the start', (lines) => lines.slice(1), 1, 'sequence_gap'],
    ['a repeated line', (lines) => lines.toSpliced(1, 0, lines[1]), 3, 'sequence_gap'],
    ['a renumbered removal', (lines) => [lines[0], rehashed(lines[2], { seq: 2 })], 2, 'prev_hash_mismatch'],
    [
      'a second payload',
      (lines) => [rehashed(lines[0], { log_started: { timestamp: '2026-01-01T00:00:00.000Z' } })],
      1,
      'malformed_entry',
    ],
    ['an unknown member', (lines) => [rehashed(lines[0], { note: 1 })], 1, 'malformed_entry'],
    [
      'a member given twice',
      (lines) => lines.with(2, lines[2].replace('"decision"', '"decision":"allow","decision"')),
      3,
      'malformed_entry',
    ],
    ['half a line before the end', (lines) => lines.with(1, lines[1].slice(0, 99)), 2, 'malformed_entry'],
    [
      'half a last line that has its newline',
      (lines) => lines.with(3, lines[3].slice(0, 99)),
      4,
      'malformed_entry',
    ],
    ['an endless line', (lines) => lines.with(1, '{'.repeat(2 ** 24 + 1)), 2, 'malformed_entry'],
  ])('%s is found', (_, change, line, reason) => {
    const { file } = newLog();
    writeFileSync(file, `${change(linesOf(file)).join('\n')}\n`);
    expect(verifyLog([file]).broken).toMatchObject({ file, line, reason });
  });

  it('any changed byte is found', () => {
    const { file } = newLog();
    const original = readFileSync(file);
    fc.assert(
      fc.property(fc.nat(original.length - 2), fc.integer({ min: 1, max: 255 }), (at, flip) => {
        writeFileSync(file, original.with(at, original[at] ^ flip));
        expect(verifyLog([file]).broken).toBeDefined();
      }),
      { numRuns: 500 },
    );
  });

  it('cutting the log short is found by a head noted earlier', () => {
    const { file } = newLog();
    const anchor = verifyLog([file]).head;
    writeLog(file, program, REQUESTS);
    expect(verifyLog([file], { anchor }).broken).toBeUndefined();
    writeFileSync(file, linesOf(file).slice(0, 3).join('\n'));
    expect(verifyLog([file], { anchor }).broken.reason).toBe('anchor_missing');
  });

  it('is not seen in CRLF, a byte-order mark, blank lines or a missing last newline', () => {
    const { file } = newLog();
    writeFileSync(file, `\ufeff${linesOf(file).join('\r\n\r\n')}`);
    writeLog(file, program, REQUESTS);
    expect(idsIn(file)).toHaveLength(6);
  });
});

it('the quick test for canonical text never accepts another spelling', () => {
  const respellings = [
    (text) => text,
    (text) => text.replace(':', ': '),
    (text) => text.replace('/', '\\/'),
    (text) => text.replace('\\n', '\\u000a'),
    (text) => text.replace(/\b100\b/, '1e2').replace(/\b1000\b/, '1e3 '),
    (text) => text.replace('{"', '{"a":1,"a":1,"'),
  ];
  const leaf = fc.constantFrom(0, 7, 100, 1000, 0.5, true, null, '/', '\n', '\\n', '"');
  const key = fc.constantFrom('a', 'b', 'B', '10', '9', 'é');
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      leaf,
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(key, tie('value'), { maxKeys: 2 }),
    ),
  }));
  let accepted = 0;
  fc.assert(
    fc.property(value, fc.constantFrom(...respellings), (original, respell) => {
      const text = respell(JSON.stringify(original));
      if (!isCanonical(JSON.parse(text), text)) return;
      accepted++;
      expect(text).toBe(canonicalJson(JSON.parse(text)));
    }),
    { numRuns: 5000 },
  );
  expect(accepted).toBeGreaterThan(1000);
});

it('signed entries verify only with their key, and cannot be stripped or swapped', () => {
  const pair = generateKeyPair();
  const keyring = parseKeyring(pair.publicKey);
  const { file } = newLog({ key: pair.privateKey });
  const reason = (options) => verifyLog([file], options).broken?.reason;
  expect(verifyLog([file], { keyring, requireSignatures: true })).toMatchObject({ entries: 4, signed: 4 });
  expect(reason({ keyring: parseKeyring(generateKeyPair().publicKey) })).toBe('unknown_key_id');

  const [first, second] = linesOf(file).map((line) => JSON.parse(line));
  const rewrite = (signature) => writeFileSync(file, JSON.stringify({ ...first, signature }));
  rewrite(undefined);
  expect([reason({ keyring }), reason({ keyring, requireSignatures: true })]).toEqual([
    undefined,
    'entry_unsigned',
  ]);
  rewrite(second.signature);
  expect(reason()).toBe('content_hash_mismatch');
  rewrite({ ...first.signature, signature: second.signature.signature });
  expect(reason({ keyring })).toBe('signature_mismatch');
});

describe('rotation', () => {
  it('keeps one chain, of which a later file verifies alone', () => {
    const { file, receipts } = newLog({ maxBytes: 1 });
    const [oldest, middle] = archivesOf(file);
    expect(idsIn(file)).toEqual(receipts.map(({ receipt_id }) => receipt_id));
    expect(verifyLog([file])).toMatchObject({ entries: 3, continues: verifyLog([middle]).head });
    rmSync(middle);
    expect(verifyLog([oldest, file]).broken).toMatchObject({ file, line: 1, reason: 'rotation_mismatch' });
  });

  it('survives a writer that died between the two files', () => {
    const { file } = newLog();
    renameSync(file, file.replace('log.jsonl', 'log.000001.jsonl'));
    writeFileSync(file, '{"entry_ha');
    writeLog(file, program, REQUESTS);
    expect(idsIn(file)).toHaveLength(6);
  });
});

describe('an interrupted writer', () => {
  it.each([1, 200, -1])('that wrote %i bytes breaks nothing, and its bytes are set aside', (length) => {
    const { file } = newLog();
    const fragment = linesOf(file)[1].slice(0, length);
    appendFileSync(file, fragment);
    expect(verifyLog([file])).toMatchObject({ entries: 4, torn: { line: 5 } });
    writeLog(file, program, REQUESTS);
    expect(idsIn(file)).toHaveLength(6);
    expect(linesOf(`${file}.torn`)).toEqual([fragment]);
  });

  it('is not assumed of a file that is no log', () => {
    const file = join(scratch({ notes: 'my notes' }), 'notes');
    expect(() => writeLog(file, program, REQUESTS)).toThrow('the last line of notes is not a log entry');
    expect(readFileSync(file, 'utf8')).toBe('my notes');
  });

  const GUARD = new URL('../../dist/guard.js', import.meta.url).href;
  const writer = (file, count, maxBytes) => `
    import { writeSync } from 'node:fs';
    import { callReceipt, openLog } from '${GUARD}';
    const log = openLog(${JSON.stringify(file)}, { maxBytes: ${maxBytes} });
    for (let i = 0; i < ${count}; i++) {
      const receipt = callReceipt(undefined, { tool: 'T', judged: [], decision: { decision: 'deny' } });
      try {
        writeSync(1, log.append(receipt).receipt_id + '\\n');
      } catch (error) {
        // On an overloaded machine the wait for the lock runs out. That answers nothing, so try again.
        if (!error.message.endsWith('database is locked')) throw error;
        i--;
      }
    }`;

  it('out of room answers nothing that is not in the log', () => {
    const file = join(scratch(), 'log.jsonl');
    const limited = ['-c', 'ulimit -f 16; exec "$0" --input-type=module', process.execPath];
    const { stdout, stderr } = spawnSync('sh', limited, { input: writer(file, 100, 1e9), encoding: 'utf8' });
    expect(stderr).toContain('cannot write to the log');
    expect(verifyLog([file]).torn).toBeUndefined();
    const later = writeLog(file, program, [egress('a')]);
    expect(idsIn(file)).toEqual([...stdout.trim().split('\n'), later[0].receipt_id]);
  });

  it('among fifty, a third of them killed, loses no answered decision', async () => {
    const file = join(scratch(), 'log.jsonl');
    let output = '';
    const ends = Array.from({ length: 50 }, (_, index) => {
      const doomed = index % 3 === 0;
      const child = spawn(process.execPath, [
        '--input-type=module',
        '-e',
        doomed ? `${writer(file, 30, 50_000)}; setInterval(() => {}, 1000)` : writer(file, 10, 50_000),
      ]);
      child.stderr.on('data', (text) => console.error(String(text)));
      child.stdout.on('data', (ids) => {
        output += ids;
        if (doomed) child.kill('SIGKILL');
      });
      return once(child, 'close').then(([status, signal]) =>
        expect(signal ?? status).toBe(doomed ? 'SIGKILL' : 0),
      );
    });
    await Promise.all(ends);
    writeLog(file, program, [egress('a')]);
    const logged = new Set(idsIn(file));
    expect(archivesOf(file).length).toBeGreaterThan(2);
    expect(
      output
        .trim()
        .split('\n')
        .filter((id) => !logged.has(id)),
    ).toEqual([]);
  });
});
