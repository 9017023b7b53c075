import { type BuildOptions, type BuildResult, build } from 'esbuild';

/** Properties that only the VM's own code reads or writes, and never by a computed name. */
const INTERNAL = `
  accepts against automata casesAt classes classesOf code constants depth field fieldAt findIn finish forget form
  full held instruction isCrowded isFilled isIdle isPlain key kind labels loaded longest matcherAt measured measureOf names next nfa
  normalise numberOf of op other position previous question readIn register repeats reserve reset run scan scanItems
  search shape skip start states step threads trustedStart walk weight width`;

/** `policyvm/vm` is promised to stay under 25 KB, which takes renaming its internal properties too. */
export async function buildVm(shared: BuildOptions): Promise<BuildResult> {
  const options = { ...shared, platform: 'neutral', minify: true } satisfies BuildOptions;
  const bundled = await build({
    ...options,
    entryPoints: { vm: 'vm/index.ts' },
    define: { 'Number.NaN': 'NaN' },
  });
  // A pass of its own, once enums are numbers: esbuild would lose a member that has one of these names.
  await build({
    ...options,
    entryPoints: { vm: `${shared.outdir}/vm.js` },
    allowOverwrite: true,
    mangleProps: new RegExp(`^(${INTERNAL.trim().split(/\s+/).join('|')})$`),
  });
  return bundled;
}
