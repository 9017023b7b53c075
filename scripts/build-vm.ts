import { readFileSync, writeFileSync } from 'node:fs';
import { type BuildOptions, type BuildResult, build } from 'esbuild';
import { minifySync } from 'rolldown/utils';

/** Properties that only the VM's own code reads or writes, and never by a computed name. */
const INTERNAL = `
  accepts against argument automata casesAt classes classesOf code common constants depth field fieldAt findIn finish forget
  form found full held instruction isCrowded isFilled isIdle isPlain key kind labels loaded longest matcherAt measured
  measureOf mostSets names next nfa normalise numberOf of op other outputs path position previous question readIn
  register remember repeats reserve reset run scan scanItems search shape skip source start states step steps tests threads
  trustedStart walk weight width`;

/** `policyvm/vm` is promised to stay under 25 KB, which takes renaming its internal properties too. */
export async function buildVm(shared: BuildOptions): Promise<BuildResult> {
  const bundled = await build({
    ...shared,
    platform: 'neutral',
    minify: true,
    entryPoints: { vm: 'vm/index.ts' },
    // The VM asks `isNaN` only of numbers.
    define: { 'Number.NaN': 'NaN', 'Number.isNaN': 'isNaN' },
  });
  // A pass of its own, once enums are numbers: a member that has one of these names would be lost.
  const file = `${shared.outdir}/vm.js`;
  const { code, errors } = minifySync(file, readFileSync(file, 'utf8'), {
    module: true,
    compress: { target: shared.target },
    mangleProps: { include: new RegExp(`^(${INTERNAL.trim().split(/\s+/).join('|')})$`) },
    codegen: { asciiOnly: true },
  });
  if (errors[0]) throw new Error(errors[0].message);
  writeFileSync(file, code);
  return bundled;
}
