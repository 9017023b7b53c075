const TOKEN = /\\.|\[[!^]?\]?(?:\[:\w+:\]|[^\]]){0,64}\]|./gs;

export const escapeWildcards = (text: string): string =>
  /[*?[\\]/.test(text) ? text.replace(/[*?[\\]/g, '\\$&') : text;
export const unescapeWildcards = (pattern: string): string =>
  pattern.includes('\\') ? pattern.replace(/\\(.)/gs, '$1') : pattern;
export const hasWildcard = (pattern: string): boolean =>
  /[*?[]/.test(pattern.includes('\\') ? pattern.replace(/\\./gs, '') : pattern);

function inBracket(bracket: string, character: string): boolean {
  // A named class is taken to hold everything, which can only widen a match.
  if (bracket.includes('[:')) return true;
  const negated = bracket[1] === '!' || bracket[1] === '^';
  const end = bracket.length - 1;
  for (let at = negated ? 2 : 1; at < end; at++) {
    const low = bracket[at]!;
    if (bracket[at + 1] === '-' && at + 2 < end) at += 2;
    if (low <= character && character <= bracket[at]!) return !negated;
  }
  return negated;
}

function accepts(token: string, character: string): boolean {
  if (token.length === 1) return token === '?' || token === character;
  return token[0] === '\\' ? token[1] === character : inBracket(token, character);
}

/** It backs up only to the latest star, so no pattern takes exponential time. */
function matches(tokens: string[], text: string): boolean {
  let next = 0;
  let afterStar = -1;
  let retryAt = 0;
  for (let at = 0; at < text.length; ) {
    const token = next < tokens.length ? tokens[next]! : '';
    if (token === '*') {
      afterStar = ++next;
      retryAt = at;
      if (next === tokens.length) return true;
    } else if (token !== '' && accepts(token, text.charAt(at))) {
      next++;
      at++;
    } else if (afterStar < 0) return false;
    else {
      next = afterStar;
      at = ++retryAt;
    }
  }
  while (next < tokens.length && tokens[next] === '*') next++;
  return next === tokens.length;
}

function tokensOf(given: string): string[] {
  const pattern = given.includes('***') ? given.replace(/\*{3,}/g, '**') : given;
  return pattern.includes('[') || pattern.includes('\\') ? pattern.match(TOKEN)! : pattern.split('');
}

/** A test for a shell pattern. */
export function wildcard(pattern: string): (text: string) => boolean {
  let tokens: string[] | undefined;
  return (text) => {
    tokens ??= tokensOf(pattern);
    return matches(tokens, text);
  };
}
