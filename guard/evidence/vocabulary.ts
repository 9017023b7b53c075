/** The closed list of names that a receipt's `rule_trace` may use. */
export const RULE_BLOCKS = [
  'forbidden_paths',
  'path_allowlist',
  'egress',
  'secret_patterns',
  'patch_integrity',
  'shell_commands',
  'tool_access',
  'computer_use',
  'remote_desktop_channels',
  'input_injection',
  'browser_automation',
  'code_execution',
  'posture_capability',
  'origin_profile',
  'panic',
  'unknown_action_type',
  'default',
] as const;

/** The hash that precedes a log's first entry. It also stands for the policy when none could be loaded. */
export const ZERO_HASH = `sha256:${'0'.repeat(64)}`;

/** The member of `action.context` that holds what HushSpec's receipt has no field for. */
export const OWN_CONTEXT = 'policyvm';

/** The rule that denies every action while a policy's required signature does not verify. */
export const POLICY_UNVERIFIED = '__hushspec_policy_unverified__';

/** The rule that denies every action in a panic. */
export const PANIC = '__hushspec_panic__';
