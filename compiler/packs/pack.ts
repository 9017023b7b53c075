import type { Document, Path } from '../documents/document.js';
import { validate } from '../documents/schema.js';
import { leavesOf, type Normal, normalise } from './condition.js';
import { packSchema, type Tier, type WrittenPack, type WrittenRule } from './schema.js';
import { REGISTRIES, SETTINGS } from './schema-runtime.js';

export interface Rule extends Omit<WrittenRule, 'when'> {
  readonly when: Normal;
  readonly pack: string | null;
}

const LISTS = ['red_zones', 'risk_factors', 'rewrites'] as const;
type Rules = Readonly<Record<(typeof LISTS)[number], readonly Rule[]>>;

export interface Pack extends Rules {
  /** A review pack judges an intake, and a runtime pack each effect of a tool call. */
  readonly kind: 'review' | 'runtime';
  readonly written: WrittenPack;
  /** For saying where a problem is. Nothing in the program comes from it. */
  readonly document: Document;
}

const RUNTIME_KEYS = ['rewrites', 'judge', ...Object.keys(SETTINGS)] as (keyof WrittenPack)[];

/** Whole names, since an intake may well have a question under `effect` or `session`. */
const GUARD_PATH =
  /^(effect\.(verb|object|surface|sensitivity|reversible|in_workspace|blast|external|resolved|tags|allowlisted|spelled|url|port|argv)|call\.(tool|agent|simple_rm|reads_secret|has_egress|has_delete|ambiguous|judged|n_effects)|session\.(max_sensitivity|untrusted|spent|calls|denies)|envelope\.(use_case_denied|allowed_egress|attestations\..*)|signals\.judge\..*)$/;

/** Throws `PolicyError` with all that is wrong. */
export function checkPack(document: Document): void {
  const pack = validate(document, packSchema);
  if (pack.version === undefined && Object.keys(pack).some((key) => !(key in REGISTRIES)))
    document.report([], '`version` is required: write `version: 1`');
  const runtimeKey = RUNTIME_KEYS.find((key) => pack[key]);
  if (runtimeKey && pack.tiers?.length)
    document.report(
      ['tiers'],
      `\`tiers\` are for review packs, but \`${runtimeKey}\` is for runtime packs: split the file`,
      { atKey: true },
    );
  const ids = new Set<string>();
  for (const [{ id }, path] of rulesIn(pack)) {
    if (ids.has(id)) document.report([...path, 'id'], `an earlier rule also has the id \`${id}\``);
    ids.add(id);
  }
  ladderOf([{ written: pack, document }]);
  document.assertValid();
}

export function packOf(written: WrittenPack, document: Document): Pack {
  const pack = written.pack?.name ?? null;
  const read = (list: readonly WrittenRule[] | null | undefined): Rule[] =>
    (list ?? []).map((rule) => ({ ...rule, pack, when: normalise(rule.when) }));
  const rules = {
    red_zones: read(written.red_zones),
    risk_factors: read(written.risk_factors),
    rewrites: read(written.rewrites),
  };
  const readsTheGuard = Object.values(rules)
    .flat()
    .some(({ when }) => leavesOf(when).some(({ path }) => GUARD_PATH.test(path)));
  const isRuntime = !written.tiers?.length && (readsTheGuard || RUNTIME_KEYS.some((key) => key in written));
  return { ...rules, kind: isRuntime ? 'runtime' : 'review', written, document };
}

export function rulesIn(pack: WrittenPack): [WrittenRule, Path][] {
  return LISTS.flatMap((list) =>
    (pack[list] ?? []).map((rule, at): [WrittenRule, Path] => [rule, [list, at]]),
  );
}

/** Where each rule, tier or budget that a decision can name is written. */
export function pathsOf(pack: WrittenPack): Map<string, Path> {
  const paths = new Map(rulesIn(pack).map(([{ id }, path]) => [id, path]));
  if (pack.budget?.per_call !== undefined) paths.set('budget.per_call', ['budget', 'per_call']);
  for (const [at, { name }] of [...(pack.tiers ?? []).entries()].reverse())
    paths.set(`tiers.${name}`, ['tiers', at]);
  return paths;
}

/** The tiers of all the packs, in order. Throws `PolicyError` if no score could reach one of them. */
export function ladderOf(packs: readonly Pick<Pack, 'written' | 'document'>[]): Tier[] {
  const rungs = packs.flatMap(({ written, document }) =>
    (written.tiers ?? []).map((tier, at) => ({ tier, at, document })),
  );
  rungs.forEach(({ tier, at, document }, index) => {
    const below = rungs[index - 1];
    // The last tier takes whatever is left, whatever its `max_score`.
    const reach = (index < rungs.length - 1 ? tier.max_score : undefined) ?? Number.POSITIVE_INFINITY;
    if (!below || reach > (below.tier.max_score ?? Number.POSITIVE_INFINITY)) return;
    const advice =
      at > 0
        ? ': `max_score` must rise, and only the last tier may leave it out'
        : ` of ${below.document.source.name}: use only one pack that has tiers`;
    document.refuse(['tiers', at], `tier \`${tier.name}\` is hidden by tier \`${below.tier.name}\`${advice}`);
  });
  return rungs.map(({ tier }) => tier);
}
