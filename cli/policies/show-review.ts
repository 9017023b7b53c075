import { counted } from '../../guard/plural.js';
import type { Decision } from '../../vm/program.js';
import { paint, paintVerdict, printable } from '../terminal.js';

export interface Hit {
  readonly id: string;
  readonly name: string;
  readonly message?: string;
  readonly remedy?: string;
  readonly refs?: readonly string[];
  readonly weight?: number;
}

/** The fields that rule packs add to a decision. */
export interface Review extends Pick<Decision, 'decision' | 'matched_rule' | 'reason'> {
  readonly outcome?: string;
  readonly score?: number;
  readonly tier?: string | null;
  readonly reviewers?: readonly string[];
  readonly obligations?: readonly string[];
  readonly sla_days?: number | null;
  readonly auto_approval_blocked?: boolean;
  readonly red_zones_hit?: readonly Hit[];
  readonly risk_factors_hit?: readonly Hit[];
  readonly rewrites_hit?: readonly Hit[];
  readonly unknown_paths?: readonly string[];
}

/** The fields that the lines from here stand for. */
export const REVIEW_FIELDS =
  /^(outcome|score|tier|reviewers|obligations|sla_days|auto_approval_blocked|reasons|unknown_paths|(red_zones|risk_factors|rewrites)_hit)$/;

/** Packs fold their prose over several lines. */
export const oneLine = (text: string): string => printable(text.trim().replace(/\s+/g, ' '));

export function headlineOf({
  decision,
  outcome = decision,
  tier,
  score,
  reason = '',
  ...review
}: Review): string {
  const zones = review.red_zones_hit?.length ?? 0;
  const blocked = review.auto_approval_blocked ? ', but questions are unanswered' : '';
  const summary =
    zones > 0
      ? counted(zones, 'red zone')
      : tier
        ? `score ${Number(score!.toPrecision(6))} falls in tier ${tier}${blocked}`
        : reason;
  return `${paintVerdict(decision, outcome)}  ${oneLine(summary)}`;
}

/** Who must review, then each rule that was hit with its path to yes, then the unanswered questions. */
export function reviewLines(review: Review, placeOf: (rule: string) => string): string[] {
  const { red_zones_hit = [], risk_factors_hit = [], rewrites_hit = [], unknown_paths = [] } = review;
  const hit = (kind: string, { id, name, weight, message, remedy, refs }: Hit): string[] => [
    `${kind} ${paint('bold', oneLine(id))}${weight ? ` (+${weight})` : ''}: ${oneLine(name)}${placeOf(id)}`,
    ...[labelled('why', message), labelled('path to yes', remedy), labelled('refs', refs)].flat().map(indent),
  ];
  return [
    labelled('reviewers', review.reviewers),
    labelled('days to review', review.sla_days?.toString()),
    labelled('obligations', review.obligations),
    review.outcome || !review.score ? [] : `score: ${Number(review.score.toPrecision(6))}`,
    ...red_zones_hit.map((each) => hit('red zone', each)),
    ...risk_factors_hit.map((each) => hit('risk factor', each)),
    ...rewrites_hit.map((each) => hit('rewrite', each)),
    unknown_paths.length > 0 ? 'unanswered (missing, null or of the wrong type):' : [],
    unknown_paths.map((path) => indent(printable(path))),
  ].flat();
}

const indent = (line: string): string => `  ${line}`;

function labelled(label: string, value: string | readonly string[] | undefined): string[] {
  return value?.length ? [`${label}: ${oneLine([value].flat().join(', '))}`] : [];
}
