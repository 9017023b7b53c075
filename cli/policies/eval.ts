import { type Command, Option } from 'commander';
import { hashOf } from '../../compiler/hash.js';
import { canonicalJson, isObject } from '../../vm/json.js';
import { type Decision, stricter, unreadable, type Verdict } from '../../vm/program.js';
import { examples, POLICY_OPTION } from '../command.js';
import { KEYRING_OPTION } from '../evidence/options.js';
import { type Entry, print, readJsonLines } from '../json-lines.js';
import { expectHash, type OpenPolicy, openPolicy } from '../open-policy.js';
import { EXIT_STATUS } from '../terminal.js';
import { showAnnotations } from './show-annotations.js';
import { showDecision } from './show-decision.js';

interface Options {
  policy: string[];
  expect?: string;
  json?: boolean;
  explain?: boolean;
  github?: boolean;
  keyring?: string;
  receipts?: boolean;
  log?: string;
}

export default function define(command: Command): void {
  command
    .argument('[requests]', 'one JSON request, or JSON Lines (default: standard input)')
    .requiredOption(...POLICY_OPTION)
    .option('--expect <hash>', 'decide nothing unless this is what `policy hash` prints')
    .option(...KEYRING_OPTION)
    .option('--json', 'print one decision a line, as JSON')
    .option('--explain', 'add the trace of what was consulted')
    .addOption(new Option('--github', 'print annotations for GitHub Actions').conflicts(['json', 'explain']))
    .addOption(new Option('--receipts', 'print one receipt a line, as JSON').conflicts('github'))
    .option('--log <file>', 'append each receipt to this hash-linked log')
    .addHelpText(
      'after',
      examples(
        `echo '{"type":"egress","target":"example.com"}' | policy eval -p builtin:default`,
        'policy eval -p builtin:red-zone -p builtin:baseline intake.json',
      ),
    )
    .action(evaluate);
}

async function evaluate(requests: string | undefined, options: Options): Promise<void> {
  const policy = await openPolicy(options.policy, { keyring: options.keyring });
  expectHash(policy.attestedHash, options.expect);
  const plainly = options.explain ? policy.program.explain : policy.program.decide;
  const hasPack = policy.program.info.policies.some(({ format }) => format === 'hashimori');
  const judge = options.json && hasPack ? withHashes(plainly, policy) : plainly;
  const decide = ({ line, value, error }: Entry): Decision =>
    isObject(value) ? judge(value) : unreadable(error ?? `line ${line} is not a JSON object`);
  const show = remembered(
    options.json ? JSON.stringify : (decision) => showDecision(decision, policy.compiled),
  );
  const wantsReceipts = options.receipts || options.log !== undefined;
  const record = wantsReceipts
    ? (await import('../evidence/receipts.js')).receiptWriter(policy, options.log)
    : undefined;

  let strictest: Verdict | undefined;
  for await (const entries of readJsonLines(requests)) {
    let output = '';
    for (const entry of entries) {
      const decision = decide(entry);
      if (decision.decision !== strictest) strictest = stricter(strictest ?? 'allow', decision.decision);
      const receipt = record?.(entry.value);
      if (options.receipts) output += `${JSON.stringify(receipt)}\n`;
      else output += options.github ? `${showAnnotations(decision, requests, entry.line)}\n` : show(decision);
    }
    await print(output);
  }
  if (!strictest) throw new Error('the input holds no request');
  process.exitCode = EXIT_STATUS[strictest];
}

type Judge = (request: unknown) => Decision;

/** A review is kept for years, so it names exactly what was decided, and by what. */
function withHashes(judge: Judge, { policyHash, programHash }: OpenPolicy): Judge {
  return (request) => {
    try {
      const request_hash = hashOf(canonicalJson(request));
      return { ...judge(request), policy_hash: policyHash, program_hash: programHash, request_hash };
    } catch {
      return unreadable('the request cannot be hashed: it nests too deeply, or a number is too large');
    }
  };
}

/** Most decisions are frozen constants of the program, so each needs showing only once. */
function remembered(show: (decision: Decision) => string): (decision: Decision) => string {
  const texts = new Map<Decision, string>();
  return (decision) => {
    let text = texts.get(decision);
    if (text === undefined) {
      text = `${show(decision)}\n`;
      if (Object.isFrozen(decision)) texts.set(decision, text);
    }
    return text;
  };
}
