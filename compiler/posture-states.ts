import type { Document, Path } from './documents/document.js';
import { suggest } from './documents/suggest.js';

/** What HushSpec's and Clawdstrike's postures and origins have in common. */
interface Naming {
  readonly posture?: {
    readonly initial?: string;
    readonly states?: object;
    readonly transitions?: readonly { readonly from: string; readonly to: string }[];
  };
  readonly origins?: { readonly profiles?: readonly { readonly posture?: string }[] };
}

/** Reports each state that is named and does not exist. `at` is where the two blocks stand in the document. */
export function checkStateNames(document: Document, at: Path, { posture, origins }: Naming): void {
  const states = posture?.states ?? {};
  const names = Object.keys(states);
  const mustExist = (state: string | undefined, ...path: Path): void => {
    if (state === undefined || Object.hasOwn(states, state)) return;
    document.report([...at, ...path], `there is no posture state \`${state}\`${suggest(state, names)}`);
  };
  mustExist(posture?.initial, 'posture', 'initial');
  posture?.transitions?.forEach(({ from, to }, index) => {
    if (from !== '*') mustExist(from, 'posture', 'transitions', index, 'from');
    mustExist(to, 'posture', 'transitions', index, 'to');
  });
  origins?.profiles?.forEach((profile, index) => {
    mustExist(profile.posture, 'origins', 'profiles', index, 'posture');
  });
}
