import { type Compiled, compile, PolicyError, type Problem } from '../../../compiler/index.js';
import { load, type Program } from '../../../vm/index.js';
import { showDecision, showNoDecision } from './decision.js';
import { button, byId, element, offer, press, setBadge, wireTabs } from './dom.js';
import { Editor } from './editor.js';
import { EXAMPLES, type Example } from './examples.js';
import { compare, showIdentity, showListing } from './identity.js';

const TYPING_PAUSE_MS = 120;
const MAX_EXTRA_PAUSE_MS = 700;
const MAX_LISTED_PROBLEMS = 100;

/** Keeps what was typed or pasted, so that looking at an example does not lose it. */
const yours = { policy: '', requests: {} as Example['requests'] };

let valid: { compiled: Compiled; program: Program } | undefined;
/** Compiling blocks the page, so a policy that is slow to compile waits for a longer pause. */
let pauseMs = TYPING_PAUSE_MS;
let pending: ReturnType<typeof setTimeout> | undefined;

const policy = new Editor('policy', () => {
  yours.policy = policy.text;
  press('examples', 'Yours');
  clearTimeout(pending);
  pending = setTimeout(build, pauseMs);
});
const request = new Editor('request', () => {
  press('requests');
  decide();
});

function build(): void {
  const start = performance.now();
  valid = undefined;
  setBadge('status', '');
  byId('problems').replaceChildren();
  try {
    if (policy.text.trim() !== '') {
      const compiled = compile(policy.text);
      valid = { compiled, program: load(compiled.bytes) };
      setBadge('status', `✓ Valid · ${valid.program.info.policies[0]!.format}`, 'allow');
    }
  } catch (error) {
    showProblems(
      error instanceof PolicyError
        ? error.problems
        : [{ line: 1, column: 1, message: (error as Error).message }],
    );
  }
  showIdentity(valid?.compiled);
  decide();
  pauseMs = TYPING_PAUSE_MS + Math.min(performance.now() - start, MAX_EXTRA_PAUSE_MS);
}

function showProblems(problems: readonly Pick<Problem, 'line' | 'column' | 'message'>[]): void {
  setBadge('status', problems.length === 1 ? '1 problem' : `${problems.length} problems`, 'deny');
  for (const { line, column, message } of problems.slice(0, MAX_LISTED_PROBLEMS)) {
    const place = element('code', 'place', `${line}:${column}`);
    const words = message.split('`').map((part, at) => (at % 2 === 1 ? element('code', '', part) : part));
    byId('problems').append(
      element(
        'li',
        '',
        button(() => policy.goTo(line, column), place, element('p', '', ...words)),
      ),
    );
    // Beside its line, a message need not start by saying where it is.
    policy.mark(line, message.replace(/^`[^`]*` /, ''), 'deny');
  }
}

function decide(): void {
  if (valid) judge(valid.program, valid.compiled);
  else showNoDecision('A decision needs a valid policy.');
}

function judge(program: Program, compiled: Compiled): void {
  policy.unmark();
  try {
    const explanation = program.explain(JSON.parse(request.text));
    const place = compiled.locate(explanation.matched_rule ?? '');
    showDecision(explanation);
    if (place?.file === 'memory') policy.mark(place.line, `← ${explanation.decision}`, explanation.decision);
  } catch (error) {
    showNoDecision(`The request is not JSON: ${(error as Error).message}`);
  }
}

wireTabs(showListing);
byId('expected').oninput = compare;
offer('examples', { ...EXAMPLES, Yours: yours }, (example) => {
  yours.requests = example.requests;
  policy.text = example.policy;
  build();
  offer('requests', example.requests, (value) => {
    request.text = JSON.stringify(value, null, 2);
    decide();
  });
});
