import { readFileSync } from 'node:fs';
import { type Contender, figure, load, policyvm, race, table } from './harness.js';
import { type Answer, celPacks, jsonRulesEngine, type Reviewer, rulesOf } from './peers/packs.js';
import { Dice } from './workloads.js';

const PACKS = ['builtin:red-zone', 'builtin:baseline'];
const APPROVED = JSON.parse(
  readFileSync(new URL('../examples/intake-review/intakes/handbook-search.json', import.meta.url), 'utf8'),
);

type Changes = Record<string, object>;

/** The peers have no third truth value, so every question is answered. */
function intake(at: number, { use_case, data, oversight, model, agent, observability }: Changes): string {
  return JSON.stringify({
    ...APPROVED,
    use_case: {
      ...APPROVED.use_case,
      name: `use case ${at}`,
      purpose: 'support',
      affected_people: at,
      ...use_case,
    },
    data: { ...APPROVED.data, ...data },
    oversight: { ...APPROVED.oversight, ...oversight },
    model: { ...APPROVED.model, training_legal_basis: true, ...model },
    observability: { ...APPROVED.observability, ...observability },
    agent: {
      autonomous_actions: false,
      irreversible_effects: false,
      approval_gate: true,
      rollback_plan: true,
      ...agent,
    },
  });
}

/** Every answer is drawn afresh, so that intakes take thousands of different paths through the rules. */
function anyAnswers(dice: Dice): Changes {
  const some = (...names: string[]): string[] => names.filter(() => dice.below(3) === 0);
  const mostly = (answer: boolean): boolean => (dice.below(4) === 0) !== answer;
  return {
    use_case: {
      audience: dice.pick(['internal', 'external', 'partners']),
      decision_impact: dice.pick(['none', 'none', 'pricing', 'credit', 'employment']),
      affected_people: dice.below(20_000),
      capabilities: [
        ...some('conversation', 'search', 'summary'),
        ...(dice.below(10) ? [] : some('social_scoring', 'emotion_recognition')),
      ],
      subjects: some('customers', 'employees', 'students'),
    },
    data: { categories: some('personal_data', 'sensitive_personal_data', 'support_tickets', dice.word()) },
    oversight: { human_in_loop: mostly(true) },
    model: {
      provider_approved: mostly(true),
      provider_assessed: mostly(true),
      trains_on_customer_data: mostly(false),
    },
    agent: {
      autonomous_actions: mostly(false),
      irreversible_effects: mostly(false),
      approval_gate: mostly(true),
    },
    observability: { logging: mostly(true) },
  };
}

const KINDS: Record<string, (dice: Dice) => Changes> = {
  approved: () => ({}),
  'needs review': () => ({
    use_case: {
      audience: 'external',
      capabilities: ['conversation', 'search', 'summary'],
      subjects: ['customers'],
    },
    data: { categories: ['personal_data', 'support_tickets'] },
  }),
  denied: () => ({ use_case: { decision_impact: 'credit' }, oversight: { human_in_loop: false } }),
  'random answers': anyAnswers,
};

/** In short rounds, each engine finds the processor's caches emptied by the others. */
const ROUNDS = [
  { size: 1000, rounds: 51, warmUps: 20 },
  { size: 100, rounds: 301, warmUps: 200 },
];

export default async function packs(): Promise<void> {
  const program = load(policyvm.compileFile(PACKS).bytes);
  const rules = rulesOf(PACKS);
  const vm = program.decide as unknown as Reviewer;
  const peers = { cel: celPacks(rules), rulesEngine: jsonRulesEngine(rules) };
  const rows: string[][] = [];
  for (const [kind, changes] of Object.entries(KINDS)) {
    const dice = new Dice(1);
    const lines = (count: number): string[] =>
      Array.from({ length: count }, (_, at) => intake(at, changes(dice)));
    for (const [name, peer] of Object.entries(peers)) await checkAgreement(name, peer, vm, lines(100));
    for (const { size, ...rounds } of ROUNDS) {
      const times = await race(
        {
          vm: over(() => lines(size), vm),
          cel: over(() => lines(size), peers.cel),
          rulesEngine: over(() => lines(size / 20), peers.rulesEngine),
        },
        rounds,
      );
      rows.push([
        kind,
        figure(size, 'intakes'),
        figure(times.vm, 'ns', { atMost: 5000 }),
        figure(times.cel / times.vm, 'x', { atLeast: 3 }),
        figure(times.rulesEngine / times.vm, 'x', { atLeast: 3 }),
      ]);
    }
  }
  table(
    'Reviewing an intake with red-zone and baseline',
    ['Intake', 'A round', 'VM (under 5 µs)', 'cel-js (3x)', 'json-rules-engine (3x)'],
    rows,
  );
}

function over(lines: () => string[], review: Reviewer): Contender {
  return () => {
    const intakes = lines().map((line) => JSON.parse(line));
    return async () => {
      for (const each of intakes) {
        const answer = review(each);
        if (answer instanceof Promise) await answer;
      }
      return intakes.length;
    };
  };
}

async function checkAgreement(name: string, peer: Reviewer, vm: Reviewer, lines: string[]): Promise<void> {
  const gist = ({ outcome, score, red_zones_hit, risk_factors_hit }: Answer): string =>
    `${outcome} ${score} ${[...red_zones_hit, ...risk_factors_hit].map(({ id }) => id).sort()}`;
  for (const line of lines) {
    const [theirs, ours] = [gist(await peer(JSON.parse(line))), gist(await vm(JSON.parse(line)))];
    if (theirs !== ours) throw new Error(`${name} says ${theirs}, not ${ours}, of ${line}`);
  }
}
