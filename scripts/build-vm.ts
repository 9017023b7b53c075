import { type BuildOptions, type BuildResult, build } from 'esbuild';

/** Properties that only the VM's own code reads or writes. None may be the name of an opcode. */
const INTERNAL = `
  accepts against automata casesAt classes classesOf code constants depth field fieldAt findIn finish forget form full held key image isCrowded
  instruction isIdle labels loaded matcherAt measured measureOf names next nfa normalise numberOf op other position previous question readIn repeats reserve reset run scanItems search
  shape skip start states step threads trustedStart walk width`;

/** `policyvm/vm` is promised to stay under 25 KB, which takes renaming its internal properties too. */
export function buildVm(shared: BuildOptions): Promise<BuildResult> {
  return build({
    ...shared,
    platform: 'neutral',
    entryPoints: { vm: 'vm/index.ts' },
    minify: true,
    define: { 'Number.NaN': 'NaN', 'Number.isNaN': 'isNaN', 'Number.POSITIVE_INFINITY': 'Infinity' },
    mangleProps: new RegExp(`^(${INTERNAL.trim().split(/\s+/).join('|')})$`),
  });
}
