import { bytesToHex } from '@noble/hashes/utils.js';
import { type Compiled, disassemble } from '../../../compiler/index.js';
import { ASSEMBLY, coloured, DOCUMENT } from './colour.js';
import { byId, element, setBadge } from './dom.js';

const PREFIX = 'sha256:';
const MAX_LISTED_LINES = 5000;

let shown: Compiled | undefined;

/** Shows the hashes, the canonical text and the bytecode; or, given nothing, clears them. */
export function showIdentity(compiled: Compiled | undefined): void {
  shown = compiled;
  setBadge('webcrypto', '');
  compare();
  for (const id of ['canonical', 'bytecode', 'size']) byId(id).replaceChildren();
  byId('hash').replaceChildren(
    element('span', 'prefix', compiled ? PREFIX : 'Only a valid policy has a hash.'),
  );
  if (!compiled) return;

  const { policyHash, programHash, canonical, bytes } = compiled;
  byId('hash').append(policyHash.slice(PREFIX.length));
  byId('size').append(`${bytes.length.toLocaleString('en')} bytes, verified`);
  byId('canonical').append(element('pre', '', coloured(canonical, DOCUMENT)));
  byId('bytecode').append(element('p', 'note', `program ${programHash}`));
  showListing();
  void checkWithWebCrypto(compiled);
}

/** Disassembling takes as long as compiling, so it waits until its tab is open. */
export function showListing(): void {
  const panel = byId('bytecode');
  if (!shown || panel.hidden || panel.querySelector('pre')) return;
  const lines = disassemble(shown.bytes).split('\n', MAX_LISTED_LINES + 1);
  if (lines.length > MAX_LISTED_LINES) lines[MAX_LISTED_LINES] = '; `policy disasm` lists the rest';
  panel.append(element('pre', '', coloured(lines.join('\n'), ASSEMBLY)));
}

/** The browser's own SHA-256 is a second opinion on the compiler's. It exists only in a secure context. */
async function checkWithWebCrypto(compiled: Compiled): Promise<void> {
  if (!crypto.subtle) return setBadge('webcrypto', 'WebCrypto is not available here', 'warn');
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(compiled.canonical));
  if (compiled !== shown) return;
  const hash = PREFIX + bytesToHex(new Uint8Array(digest));
  if (hash === compiled.policyHash) setBadge('webcrypto', '✓ WebCrypto agrees', 'allow');
  else setBadge('webcrypto', `✗ WebCrypto gives ${hash}`, 'deny');
}

export function compare(): void {
  const given = byId<HTMLInputElement>('expected').value.trim().toLowerCase();
  const hash = given.startsWith(PREFIX) ? given : PREFIX + given;
  if (given === '' || !shown) setBadge('comparison', '');
  else if (!/^sha256:[\da-f]{64}$/.test(hash)) setBadge('comparison', 'Needs 64 hex digits', 'warn');
  else if (hash === shown.policyHash) setBadge('comparison', '✓ Same policy', 'allow');
  else if (hash === shown.programHash) setBadge('comparison', '✓ Same program', 'allow');
  else setBadge('comparison', '✗ Different', 'deny');
}
