import { BOUND, bindUnanswered, type Code, put, when } from '../ir/statements.js';
import { lowerReview } from './lower-review.js';
import { HAS_EFFECT, lowerRuntime } from './lower-runtime.js';
import type { Pack } from './pack.js';
import { checkSpellings } from './spellings.js';

/** Review packs judge every request. Runtime packs have no opinion on one that carries no effect. */
export function lower(packs: readonly Pack[]): Code {
  packs.forEach(checkSpellings);
  const review = packs.filter(({ kind }) => kind === 'review');
  const runtime = packs.filter(({ kind }) => kind === 'runtime');
  if (review.length === 0) return when(HAS_EFFECT, reported(lowerRuntime(runtime)));
  return reported([lowerReview(review), runtime.length > 0 ? when(HAS_EFFECT, lowerRuntime(runtime)) : []]);
}

function reported(rules: Code): Code {
  return [
    put('red_zones_hit', []),
    put('risk_factors_hit', []),
    rules,
    bindUnanswered,
    put('unknown_paths', BOUND),
  ];
}
