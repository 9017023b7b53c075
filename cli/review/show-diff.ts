import type { Diff, Relation } from '../../compiler/analysis/diff.js';
import type { Change } from '../../compiler/analysis/settings.js';
import { isMalformed, type Witness } from '../../compiler/analysis/side.js';
import type { Compiled } from '../../compiler/compile.js';
import type { Decision } from '../../vm/program.js';
import { paintVerdict } from '../terminal.js';
import { code, shortJson } from './markdown.js';

const HEADLINES: Record<Relation, string> = {
  equivalent: '**Equivalent.** Proved: every request gets the same verdict.',
  narrower: '**Narrower.** Proved: the new policy permits nothing that the old one did not.',
  wider: '**Wider.** The new policy permits more.',
  mixed: '**Mixed.** The new policy is wider in some ways, and narrower in others.',
  unknown: '**Unknown.** No request was found that slips through, but it is not proved that none does.',
};

const EFFECTS: Record<Change['effect'], string> = {
  wider: 'wider',
  narrower: 'narrower',
  unknown: 'not a known tightening',
};

/** A reviewer must see each way in which a policy is wider. Of the ways it is narrower, a few will do. */
const NARROWER_SHOWN = 10;

/** Markdown that also reads well in a terminal. With the sources, rules come with their places. */
export function showDiff(result: Diff, old?: Compiled, next?: Compiled): string {
  const { relation, wider, narrower, settings, unknown, truncated } = result;
  const showWitness = (witness: Witness): string =>
    [
      `- ${code(shortJson(witness.request))}`,
      `  - was ${showRuling(witness.old, old)}`,
      `  - now ${showRuling(witness.new, next)}`,
    ].join('\n');
  const onlyMalformed = wider.every((witness) => isMalformed(witness.old));
  const hidden = narrower.length - NARROWER_SHOWN;
  return [
    HEADLINES[relation],
    ...section(
      `Now more lenient${onlyMalformed ? ', for malformed requests only' : ''}`,
      wider.map(showWitness),
    ),
    ...section('Settings and duties', settings.map(showChange)),
    ...section(
      'Not settled',
      unknown.map((reason) => `- ${code(reason)}`),
    ),
    ...section('Now stricter', narrower.slice(0, NARROWER_SHOWN).map(showWitness)),
    ...(hidden > 0
      ? [`\`policy diff --json\` lists ${hidden} more that ${hidden > 1 ? 'are' : 'is'} stricter.`]
      : []),
    ...(truncated ? ['Further pairs of rules may differ.'] : []),
  ].join('\n\n');
}

function section(heading: string, items: string[]): string[] {
  return items.length > 0 ? [`### ${heading}`, items.join('\n')] : [];
}

function showRuling(ruling: Decision, compiled: Compiled | undefined): string {
  const { decision, matched_rule: rule, reason, score, source } = ruling;
  const verdict = paintVerdict(decision);
  if (rule === undefined) return decision === 'allow' ? `${verdict}: no rule objects` : verdict;
  if (isMalformed(ruling)) return `${verdict} as malformed: ${code(reason!)}`;
  const place = compiled?.locate(rule, source as string | undefined);
  const where = place ? ` at ${code(`${place.file}:${place.line}`)}` : '';
  return `${verdict} by ${code(rule)}${where}${typeof score === 'number' && score > 0 ? `, with a score of ${score}` : ''}`;
}

function showChange({ name, effect, old, new: next, witness }: Change): string {
  const [was, is] = [old, next].map((value) => (value === undefined ? 'not set' : code(shortJson(value))));
  const example = witness ? `\n  - for ${code(shortJson(witness.request))}` : '';
  return `- ${code(name)} was ${was}, and is now ${is}: ${EFFECTS[effect]}${example}`;
}
