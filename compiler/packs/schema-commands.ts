import * as v from 'valibot';
import { dictionary, mapping, parsedBy, strings } from '../documents/schema.js';
import { suggest } from '../documents/suggest.js';

/** What a command may do with an argument, as the guard knows them. */
const ROLES =
  `read digest list write output edit create mkdir prune attributes delete move text input folder base source
  destination unpack patch search include exclude url host remote package body header send listed command shell line
  argument method preload task recipe perl code program module package-script package-binary variable setting revision
  discard branch mode process awk sed awk-file sed-file sql project target target-or-input field template repository git-folder
  member image filter for-each stored patch-text`.split(/\s+/);

const operands = parsedBy((text) => {
  const wrong = text.split(' ').find((role) => text !== '' && !ROLES.includes(role.replace(/\*$/, '')));
  if (wrong !== undefined) throw new Error(`has no such role as \`${wrong}\`${suggest(wrong, ROLES)}`);
});

const text = v.optional(v.string());
const flag = v.optional(v.boolean());
const nested = v.lazy(() => description);

const description: v.GenericSchema = mapping({
  operands: v.optional(operands),
  default: text,
  options: v.optional(dictionary(v.picklist(ROLES))),
  attached: text,
  when: v.optional(dictionary(nested)),
  alone: v.optional(nested),
  subcommands: v.optional(v.lazy(() => commands)),
  implied: v.optional(mapping(Object.fromEntries(ROLES.map((role) => [role, text])))),
  tags: v.optional(strings),
  recursive: flag,
  skipsHidden: flag,
  summarises: flag,
  inPlace: flag,
  inverts: flag,
  uploads: flag,
  saves: flag,
  reports: flag,
  transfer: v.optional(v.picklist(['copy', 'keep', 'move', 'link', 'mirror'])),
  language: text,
  prints: v.optional(
    v.picklist([
      'nothing',
      'input',
      'lines',
      'translated',
      'names',
      'tracked',
      'word',
      'format',
      'workspace',
      'temporary',
      'program',
    ]),
  ),
  bareOptions: flag,
  unknown: text,
});

export const commands: v.GenericSchema = dictionary(v.union([operands, description]));
