import { type BuildOptions, type BuildResult, build } from 'esbuild';

/** Properties that only the VM's own code reads or writes. None may be the name of an opcode. */
const INTERNAL = `
  accepts against automata cases classes classesOf classify code constants depth field finish forget form full image isCrowded
  isIdle labels matcher measureOf next nfa normalise numberOf other position previous question repeats reserve reset run scanItems search
  shape skip start states step threads trustedStart walk`;

/** `policyvm/vm` is promised to stay under 25 KB, which takes renaming its internal properties too. */
export function buildVm(shared: BuildOptions): Promise<BuildResult> {
  return build({
    ...shared,
    platform: 'neutral',
    entryPoints: { vm: 'vm/index.ts' },
    minify: true,
    define: { 'Number.NaN': 'NaN', 'Number.POSITIVE_INFINITY': 'Infinity' },
    mangleProps: new RegExp(`^(${INTERNAL.trim().split(/\s+/).join('|')})$`),
  });
}
