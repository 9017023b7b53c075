import type { Group, VectorFile } from '../../cli/ports/conformance/protocol.js';
import type { Json, JsonObject } from '../../vm/json.js';
import { hashes, invalid, judged, type Known, REFUSED } from './author-policies.js';

/** A pack is hashed as it is written. */
const pack = (name: string, members: JsonObject): Known => {
  const written = { version: 1, pack: { name }, ...members };
  return [written, written];
};
const zone = (when: Json, id = 'Z'): JsonObject => ({ id, name: 'zone', message: 'no', when });
const factor = (id: string, weight: number, when: Json): JsonObject => ({ id, name: 'factor', weight, when });
const is = (path: string): JsonObject => ({ path, is: true });

const TIERS: JsonObject[] = [
  { name: 'fast', outcome: 'approved', max_score: 0.3 },
  { name: 'review', outcome: 'needs_review', max_score: 5, reviewers: ['security'], sla_days: 3 },
  { name: 'stop', outcome: 'denied' },
];
const LADDER = pack('ladder', {
  risk_factors: [factor('A', 0.1, is('a')), factor('B', 0.2, is('b')), factor('C', 5, is('c'))],
  tiers: TIERS,
});
const NONE = { a: false, b: false, c: false };

/** A red zone denies when its condition is true, and an unknown one blocks approval. */
function condition(
  name: string,
  when: Json,
  rows: readonly (readonly [string, JsonObject, boolean | 'unknown'])[],
): Group {
  const policy = pack('p', { red_zones: [zone(when)], tiers: [{ name: 'all', outcome: 'approved' }] });
  return judged(
    name,
    [policy],
    rows.map(([title, intake, truth]) => [
      title,
      intake,
      truth === 'unknown' ? 'warn' : truth ? 'deny Z' : 'allow',
    ]),
  );
}

export const hashimoriHashes: VectorFile = {
  level: 'hash',
  topic: 'hashimori',
  about: 'The canonical form of a rule pack.',
  groups: [
    hashes('as written', [
      [
        'keeps null and empty lists',
        '{"version": 1.0, "pack": {"name": "p"}, "tiers": [], "red_zones": null}',
        '{"pack":{"name":"p"},"red_zones":null,"tiers":[],"version":1}',
      ],
      ['gets no default weight', ...pack('p', { risk_factors: [{ id: 'A', name: 'a', when: is('a') }] })],
      ['keeps a one-line condition as text', ...pack('p', { red_zones: [zone('a  ==  1')] })],
      [
        'reads an exponent in JSON as YAML 1.1 does',
        '{"version": 1, "pack": {"name": "p", "description": 1e3}}',
        '{"pack":{"description":"1e3","name":"p"},"version":1}',
      ],
      ['refuses a repeated key', '{"version": 1, "pack": {"name": "p"}, "version": 1}', REFUSED],
    ]),
  ],
};

export const hashimori: VectorFile = {
  level: 'compiler',
  topic: 'hashimori',
  about: 'Rule packs: conditions in three values, red zones, scores and tiers.',
  groups: [
    condition('is', { path: 'x.y', is: 'Maß' }, [
      ['trims and folds', { x: { y: ' MASS ' } }, true],
      ['another string', { x: { y: 'mas' } }, false],
      ['a missing path is unknown', { x: {} }, 'unknown'],
      ['null is no answer', { x: { y: null } }, 'unknown'],
      ['nor is another type', { x: { y: ['mass'] } }, 'unknown'],
    ]),
    condition('is_not', { path: 'x', is_not: true }, [
      ['false', { x: false }, true],
      ['true', { x: true }, false],
      ['missing', {}, 'unknown'],
    ]),
    condition('is, with a list', { path: 'x', is: [true, { n: 0 }] }, [
      ['true is 1 and false is 0', { x: [1, { n: false }] }, true],
      ['another list', { x: [1, { n: 1 }] }, false],
    ]),
    condition('is_not, with text', { path: 'x', is_not: 'in' }, [
      ['another case', { x: 'IN' }, false],
      ['a dotless i is no i', { x: 'ın' }, true],
    ]),
    condition('in', { path: 'x', in: ['a', 'b'] }, [
      ['an item', { x: 'B' }, true],
      ['no item', { x: 'c' }, false],
    ]),
    condition('not_in', { path: 'x', not_in: ['a'] }, [
      ['an item', { x: 'a' }, false],
      ['no item', { x: 'c' }, true],
    ]),
    condition('contains', { path: 'x', contains: 'pii' }, [
      ['an item of a list', { x: ['a', 'PII'] }, true],
      ['not part of an item', { x: ['no pii'] }, false],
      ['part of a string', { x: 'has PII' }, true],
    ]),
    condition('gte', { path: 'x', gte: 1000 }, [
      ['the bound', { x: 1000 }, true],
      ['below it', { x: 999.5 }, false],
      ['a string that spells enough', { x: ' 1_000 ' }, true],
      ['any other string is no answer', { x: 'many' }, 'unknown'],
    ]),
    condition('matches', { path: 'x', matches: '^\\d+$' }, [
      ['has the digits and $ of Python', { x: '٣\n' }, true],
      ['is not trimmed', { x: ' 1' }, false],
    ]),
    condition('exists', { path: 'x', exists: true }, [
      ['present', { x: false }, true],
      ['missing is false', {}, false],
    ]),
    condition('all', { all: [is('a'), is('b')] }, [
      ['false and unknown', { a: false }, false],
      ['true and unknown', { a: true }, 'unknown'],
    ]),
    condition('any', { any: [is('a'), is('b')] }, [
      ['unknown or true', { b: true }, true],
      ['unknown or false', { b: false }, 'unknown'],
    ]),
    condition('none', { none: [is('a'), is('b')] }, [
      ['true and unknown', { a: true }, false],
      ['both false', { a: false, b: false }, true],
    ]),
    condition('one line', 'n > 2 and not (tags contains "ok")', [
      ['holds', { n: 3, tags: [] }, true],
      ['fails', { n: 3, tags: ['ok'] }, false],
    ]),
    judged(
      'tiers',
      [LADDER],
      [
        [
          'the first that the score fits',
          { ...NONE, b: true },
          { decision: 'allow', outcome: 'APPROVED', tier: 'fast', score: 0.2, unknown_paths: [] },
        ],
        [
          'scores are doubles',
          { ...NONE, a: true, b: true },
          {
            decision: 'warn',
            tier: 'review',
            score: 0.30000000000000004,
            reviewers: ['security'],
            sla_days: 3,
          },
        ],
        ['max_score is inside', { ...NONE, c: true }, { outcome: 'NEEDS_REVIEW', tier: 'review', score: 5 }],
        [
          'the last takes the rest',
          { ...NONE, a: true, c: true },
          { decision: 'deny', outcome: 'DENIED', tier: 'stop' },
        ],
        [
          'an unknown blocks approval',
          { b: false },
          { decision: 'warn', tier: 'fast', auto_approval_blocked: true, unknown_paths: ['a', 'c'] },
        ],
      ],
    ),
    judged(
      'two packs',
      [LADDER, pack('more', { red_zones: [zone(is('z'))], risk_factors: [factor('D', 1, is('c'))] })],
      [
        ['add their scores', { ...NONE, c: true, z: false }, { tier: 'stop', score: 6 }],
        [
          'a red zone ends the review',
          { c: true, z: true },
          {
            decision: 'deny',
            tier: null,
            score: 0,
            risk_factors_hit: [],
            unknown_paths: [],
            red_zones_hit: [{ id: 'Z', name: 'zone', pack: 'more', refs: [], message: 'no' }],
          },
        ],
      ],
    ),
    judged(
      'a runtime pack',
      [
        pack('runtime', {
          red_zones: [zone({ path: 'effect.verb', is: 'delete' })],
          risk_factors: [factor('W', 4, { path: 'effect.verb', is: 'write' })],
          budget: { per_call: 3 },
        }),
      ],
      [
        [
          'allows an effect that costs nothing',
          { effect: { verb: 'read' } },
          { decision: 'allow', score: 0 },
        ],
        ['denies a red zone', { effect: { verb: 'delete' } }, 'deny Z'],
        ['asks above the budget', { effect: { verb: 'write' } }, 'warn budget.per_call'],
        ['asks about an unknown', { effect: {} }, { decision: 'warn', unknown_paths: ['effect.verb'] }],
        ['has no opinion without an effect', { type: 'tool_call', target: 't' }, 'allow'],
      ],
    ),
    invalid([
      ['a negative weight', pack('p', { risk_factors: [factor('A', -1, is('a'))] })[0]],
      ['two operators in a leaf', pack('p', { red_zones: [zone({ path: 'a', gt: 1, lt: 5 })] })[0]],
      ['an unknown key', pack('p', { red_zone: [] })[0]],
      ['a repeated id', pack('p', { red_zones: [zone(is('a')), zone(is('b'))] })[0]],
    ]),
  ],
};
