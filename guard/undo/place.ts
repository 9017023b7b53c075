/**
 * The quarantine is a folder at the top of the workspace, so a move into it is a rename that a sandbox permits.
 * It holds one batch for each rewritten `rm`, and a batch holds each file under its path in the workspace.
 * There is no list of destinations that could be forged.
 */
export const QUARANTINE = '.policyvm-trash';

export const isQuarantined = (path: string): boolean => {
  const lowered = path.toLowerCase();
  return lowered.includes(QUARANTINE) && lowered.split('/').includes(QUARANTINE);
};
