import { hashOf } from '../../compiler/hash.js';
import { canonicalJson, isObject } from '../../vm/json.js';
import { type Definition, examples, repeated } from '../command.js';
import { KEYRING_OPTION } from '../evidence/options.js';
import { type Entry, readJsonLines } from '../json-lines.js';
import { openPolicy } from '../open-policy.js';
import { EXIT_STATUS, printable } from '../terminal.js';
import { type Budget, budgetOf, envelopePack, type Review, standingOf } from './living/envelope-pack.js';
import { deliver, packText } from './living/pack-text.js';

interface Options {
  policy: string[];
  keyring?: string;
  output?: string;
  reviewedBy?: string;
  budget?: string;
}

const STATUS = { approved: EXIT_STATUS.allow, 'under review': EXIT_STATUS.warn, denied: EXIT_STATUS.deny };

const envelope: Definition = (command) => {
  command
    .argument('<intake>', 'a JSON file that describes the use case, or - for standard input')
    .requiredOption('-p, --policy <policy>', 'the review packs (repeatable)', repeated)
    .option(...KEYRING_OPTION)
    .option('-o, --output <file>', 'where to write the envelope (default: standard output)')
    .option('--reviewed-by <name>', 'who has completed the review that the tier calls for')
    .option('--budget <session/call>', "the risk budget, in place of the tier's")
    .addHelpText('after', '\nExit status: 0 approved, 2 denied, 3 under review. Each writes an envelope.')
    .addHelpText(
      'after',
      examples('policy envelope -p builtin:red-zone -p builtin:baseline intake.json -o envelope.yaml'),
    )
    .action(run);
};

async function run(file: string, options: Options): Promise<void> {
  const { program, policyHash, files } = await openPolicy(options.policy, options);
  if (!program.info.policies.every(({ settings }) => settings?.pack === 'review'))
    throw new Error(
      'an intake is judged by review packs only, such as builtin:red-zone and builtin:baseline',
    );
  const intake = await readIntake(file);
  const decision = program.decide(intake);
  const reviewedBy = options.reviewedBy?.trim();
  const unanswered = (decision.unknown_paths ?? []) as string[];
  // The tier of an incomplete intake may be too low, so nobody can sign for it.
  const review: Review = {
    intake,
    decision,
    provenance: { intake_hash: hashOf(canonicalJson(intake)), policy_hash: policyHash },
    reviewedBy: unanswered.length === 0 ? reviewedBy : undefined,
    budget: options.budget === undefined ? undefined : parseBudget(options.budget),
  };
  const text = packText(envelopePack(review), options.output);
  deliver(text, printable(summary(review, unanswered)), options.output, [file, ...files]);
  process.exitCode = STATUS[standingOf(review)];
}

async function readIntake(file: string): Promise<Record<string, unknown>> {
  const entries: Entry[] = [];
  for await (const batch of readJsonLines(file)) if (entries.length < 2) entries.push(...batch);
  const { value, error } = entries[0] ?? {};
  if (entries.length === 1 && isObject(value)) return value;
  throw new Error(`${file}: ${error ?? 'an intake is one JSON object'}`);
}

function parseBudget(text: string): Budget {
  const [, session, perCall] = /^(\d{1,9})\/(\d{1,9})$/.exec(text) ?? [];
  if (!session) throw new Error('--budget takes the risk for a session and for one call, as in 20/7');
  return { session: Number(session), per_call: Number(perCall) };
}

function summary(review: Review, unanswered: string[]): string {
  const { reason = '', tier } = review.decision;
  const { session, per_call } = budgetOf(review);
  switch (standingOf(review)) {
    case 'denied':
      return `Denied, so every call is denied. ${reason.trim()}`;
    case 'approved':
      return `Approved in tier ${tier}: a risk of ${session} for a session, and ${per_call} for one call.`;
    case 'under review':
      return unanswered.length > 0
        ? `Under review, so every call asks. The intake must first answer ${unanswered.join(', ')}.`
        : 'Under review, so every call asks. Once the review is done, run this again with --reviewed-by.';
  }
}

export default envelope;
