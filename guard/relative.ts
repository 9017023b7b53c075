import type { Decision, Program } from '../vm/program.js';

// HushSpec matches a glob against the target as it is given, and the guard gives absolute paths.
// So that `src/**` means what its author meant, a file in the workspace is also decided by its path from there.

const FORBIDS = 'rules.forbidden_paths.patterns';
/** Rules that a file escapes by being listed: in the allowlist, or in `skip_paths`. */
const YIELDS_TO_A_LIST = /^rules\.(?:path_allowlist|secret_patterns)/;

const hasHushSpec = ({ info }: Program): boolean => info.policies.some(({ format }) => format === 'hushspec');

/** The decision on one of the guard's requests. A path is forbidden if either spelling is, and listed if either is. */
export function decideAction(program: Program, request: object): Decision {
  const absolute = program.decide(request);
  const { relative } = request as { relative?: string };
  if (relative === undefined || !hasHushSpec(program)) return absolute;

  // The descriptors are copied, since a replay watches which members are read.
  const respelled = Object.defineProperties(
    {},
    { ...Object.getOwnPropertyDescriptors(request), target: { value: relative, enumerable: true } },
  );
  const fromWorkspace = program.decide(respelled);
  if (fromWorkspace.matched_rule === FORBIDS) return fromWorkspace;
  // A decision names one rule. Those of other policies may stand behind it.
  const forbidden = fromWorkspace.decision === 'deny' && objections(program, respelled).find(isForbidding);
  if (forbidden) return forbidden;
  if (!yields(absolute) || absolute.decision === 'allow') return absolute;
  const standing = objections(program, request).filter((objection) => !yields(objection));
  const both = [fromWorkspace, ...standing];
  const strictest = (verdict: string) => both.find(({ decision }) => decision === verdict);
  // Being listed can only soften a decision.
  if (absolute.decision === 'warn' && strictest('deny')) return absolute;
  return strictest('deny') ?? strictest('warn') ?? fromWorkspace;
}

const isForbidding = ({ matched_rule }: Decision): boolean => matched_rule === FORBIDS;
const yields = ({ matched_rule = '' }: Decision): boolean => YIELDS_TO_A_LIST.test(matched_rule);

function objections(program: Program, request: object): Decision[] {
  return program
    .explain(request)
    .trace.filter(({ outcome }) => outcome === 'deny' || outcome === 'warn')
    .map(
      ({ outcome, rule_path, reason }) =>
        ({ decision: outcome, matched_rule: rule_path, reason }) as Decision,
    );
}
