const BASE = 36;

/** The letters come before the figures. */
const digit = (value: number): string => ((value + 10) % BASE).toString(BASE);
const { floor } = Math;

/** RFC 3492, for one label. `URL` will not do: it maps and refuses characters by tables of its own. */
export function punycode(codePoints: readonly number[]): string {
  const basic = codePoints.filter((point) => point < 128);
  const others = [...new Set(codePoints)].filter((point) => point >= 128).sort((left, right) => left - right);
  let encoded = basic.length > 0 ? `${String.fromCharCode(...basic)}-` : '';
  let handled = basic.length;
  let smallest = 128;
  let bias = 72;
  let delta = 0;
  for (const inserted of others) {
    delta += (inserted - smallest) * (handled + 1);
    for (const point of codePoints) {
      if (point < inserted) delta++;
      if (point !== inserted) continue;
      encoded += variableLength(delta, bias);
      bias = adapt(floor(delta / (handled === basic.length ? 700 : 2)), ++handled);
      delta = 0;
    }
    delta++;
    smallest = inserted + 1;
  }
  return encoded;
}

function variableLength(number: number, bias: number, position = BASE): string {
  const threshold = Math.min(Math.max(position - bias, 1), 26);
  if (number < threshold) return digit(number);
  const [rest, radix] = [number - threshold, BASE - threshold];
  return digit(threshold + (rest % radix)) + variableLength(floor(rest / radix), bias, position + BASE);
}

function adapt(damped: number, handled: number): number {
  let delta = damped + floor(damped / handled);
  let bias = 0;
  for (; delta > 455; bias += BASE) delta = floor(delta / 35);
  return bias + floor((BASE * delta) / (delta + 38));
}
