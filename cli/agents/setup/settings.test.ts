import { expect, it } from 'vitest';
import { parseSettings } from './document.js';
import { SETUPS } from './harnesses.js';
import { addHooks, installedIn, removeHooks } from './settings.js';

const command = (policy) => `node '/$& #1/policy' hook x -p ${policy} --sources s`;

/** Installs twice, then uninstalls, reading the file anew each time. */
function roundTrip(harness, before) {
  const setup = SETUPS[harness];
  let settings = parseSettings(setup.file, before);
  for (const policy of ['old', 'new']) {
    addHooks(settings, setup, command(policy));
    settings = parseSettings(setup.file, settings.text());
    const installed = setup.lists(settings).flatMap((list) => installedIn(settings, list));
    expect(installed.map((path) => settings.get([...path, 'command']))).toEqual(
      setup.lists(settings).map(() => expect.stringContaining(command(policy))),
    );
  }
  removeHooks(settings, setup);
  return settings.text();
}

it.each([
  '{"a":1}',
  '{\r\n\t"allow": ["ls",], /* x */\r\n\t"n": 1.0e3, "big": 12345678901234567890, // last\r\n}\r\n',
  '{\n  "hooks": {\n    "PreToolUse": [\n      // above\n      {"hooks": [{"command":"lint"}]} // beside\n    ]\n  }\n}\n',
  '{\n  "hooks": {\n    // none yet\n  }\n}\n',
  '{\n  "hooks": {\n    "PreToolUse": [\n      // {"hooks": []}\n    ]\n  }\n}\n',
])('gives back the JSON %j', (before) => expect(roundTrip('claude-code', before)).toBe(before));

it.each([
  'discord:\r\n    channel: 123456789012345678901   # ours\r\n    text: 1e3\r\ntools:\r\n- a\r\n',
  '# only\n# comments\n',
  '---\na: |\n  text\n\n# end\n...\n',
  'a: 1\na: 2\n',
  'hooks: # none yet\nb: 2\n',
  'hooks:\n  pre_tool_call: # none yet\nb: 2\n',
  't: &t 5\nhooks:\n  pre_tool_call:\n  - command: a\n      folded # why\n    timeout: *t\n  # - command: b\n\n# next\nb: 2\n',
])('gives back the YAML %j', (before) => expect(roundTrip('hermes', before)).toBe(before));

it.each([
  ['a: 1\nhooks: {}\nb: 2\n', 'a: 1\nb: 2\n'],
  ['hooks: null # why\n', 'hooks: # why\n'],
  ['hooks:\n  # none\nb: 2\n', '  # none\nb: 2\n'],
  ['hooks:\n  pre_tool_call: []\n  other: []', 'hooks:\n  other: []\n'],
  ['{}\n', '\n'],
])('drops only what is empty from %j', (before, after) => expect(roundTrip('hermes', before)).toBe(after));

it('keeps a comment that a removed hook stood under', () => {
  const hook = JSON.stringify({ command: command('p') });
  const settings = parseSettings('hooks.json', `{"hooks": {"preToolUse": [ // why\n${hook}, {}]}}`);
  removeHooks(settings, SETUPS.cursor);
  expect(settings.text()).toBe('{"hooks": {"preToolUse": [ // why\n {}]}}');
});

it.each([
  'x: &x\n  pre_tool_call:\n    - command: mine\nhooks: *x\n',
  'x: &x\n  pre_tool_call:\n    - command: mine\nhooks:\n  <<: *x\n',
  'hooks: &x\n  other: []\ncopy: *x\n',
  'hooks: {pre_tool_call: [{command: mine}]}\n',
])('refuses an edit that would change more than the hook in %j', (before) =>
  expect(() => roundTrip('hermes', before)).toThrow(/config.yaml: cannot change hooks.*block style/),
);
