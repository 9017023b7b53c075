import type { Command } from 'commander';
import { counted } from '../../guard/plural.js';
import { isObject } from '../../vm/json.js';
import { examples, POLICY_OPTION } from '../command.js';
import { readJsonLines } from '../json-lines.js';
import { openPolicy } from '../open-policy.js';

const SAMPLE = [
  { type: 'file_read', target: '/home/dev/project/src/server/routes.ts' },
  { type: 'file_read', target: '/home/dev/.ssh/id_ed25519' },
  { type: 'file_write', target: '/home/dev/project/src/app.ts', content: 'export const answer = 42;\n' },
  { type: 'egress', target: 'api.github.com' },
  { type: 'egress', target: 'https://example.com/a/b' },
  { type: 'tool_call', target: 'read_file', args_size: 64 },
  { type: 'shell_command', target: 'git status --short && npm test' },
].map((request) => JSON.stringify(request));

const MAX_REQUESTS = 100_000;
const WARM_UP_MS = 300;
const MEASURE_MS = 1000;
const PERCENTILES = { median: 0.5, p90: 0.9, p99: 0.99, 'p99.9': 0.999 };

export default function define(command: Command): void {
  command
    .argument('[requests]', 'JSON Lines to decide; - is standard input (default: a few common actions)')
    .requiredOption(...POLICY_OPTION)
    .option('--json', 'print the figures as JSON, in nanoseconds')
    .addHelpText('after', examples('policy bench -p policy.yaml requests.jsonl'))
    .action(async (requests: string | undefined, options: { policy: string[]; json?: boolean }) => {
      const { program } = await openPolicy(options.policy);
      const lines = requests === undefined ? SAMPLE : await linesOf(requests);
      const verdicts = { allow: 0, warn: 0, deny: 0 };
      for (const line of lines) verdicts[program.decide(JSON.parse(line)).decision]++;

      timeEach(program, lines, WARM_UP_MS);
      const clock = percentile(timeEach({ decide: () => undefined }, SAMPLE, 20), 0.5);
      const times = timeEach(program, lines, MEASURE_MS);
      const figures = Object.entries(PERCENTILES).map(
        ([name, share]) => [name, Math.max(0, Math.round(percentile(times, share) - clock))] as const,
      );

      if (options.json)
        return console.log(
          JSON.stringify({ requests: verdicts, timed: times.length, ...Object.fromEntries(figures) }),
        );
      console.log(
        `${counted(times.length, 'decision')} on ${counted(lines.length, 'request')} (${verdicts.allow} allow, ${verdicts.warn} warn, ${verdicts.deny} deny)`,
      );
      for (const [name, nanoseconds] of figures)
        console.log(`${name.padEnd(7)}${nanoseconds.toLocaleString('en-US').padStart(12)} ns`);
    });
}

async function linesOf(path: string): Promise<string[]> {
  const lines: string[] = [];
  for await (const entries of readJsonLines(path)) {
    for (const { line, value, error } of entries) {
      if (!isObject(value)) throw new Error(`${path}: ${error ?? `line ${line} is not a JSON object`}`);
      if (lines.push(JSON.stringify(value)) === MAX_REQUESTS) return lines;
    }
  }
  if (lines.length === 0) throw new Error('the input holds no request');
  return lines;
}

/** Nanoseconds for each decision, ascending. Each request is fresh from `JSON.parse`, as a real one would be. */
function timeEach(
  program: { decide(request: unknown): unknown },
  lines: string[],
  milliseconds: number,
): Float64Array {
  const times: number[] = [];
  for (let end = 0, deadline = performance.now() + milliseconds; end < deadline; ) {
    const request = JSON.parse(lines[times.length % lines.length]!);
    const start = performance.now();
    program.decide(request);
    end = performance.now();
    times.push((end - start) * 1e6);
  }
  return Float64Array.from(times).sort();
}

const percentile = (sorted: Float64Array, share: number): number =>
  sorted[Math.floor(sorted.length * share)]!;
