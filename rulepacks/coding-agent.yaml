version: 1
pack:
  name: coding-agent
  description: >
    The default guard for a coding agent. It denies the catastrophic and the sending of secrets, asks
    before the irreversible, and lets ordinary development through. Each rule is tried on each effect
    of a call, and whatever is not understood goes to a person.

# Denied.
red_zones:
  - id: catastrophe
    name: Destroys a home folder, the system or a disk
    when: effect.tags contains "catastrophic"
    message: This would destroy far more than the project.
    remedy: Name the files that you mean.

  - id: secret-sent
    name: Reads a secret and contacts another machine
    when: >
      call.reads_secret and effect.external and effect.surface == "network"
      and (not effect.allowlisted or effect.tags contains "upload")
      and effect.tags not contains "secret_source"
    message: A call that reads a secret may not send anything out.
    remedy: If the transfer is meant, a person makes it.

  - id: token-sent
    name: Sends a token or a private key
    when: effect.external and effect.tags contains "secret_in_content"
    message: What is being sent holds a credential.
    remedy: Take the credential out.

  - id: tainted-session
    name: Private data, untrusted input and a way out
    when: >
      session.max_sensitivity >= 2 and session.untrusted and effect.external and not effect.allowlisted
      and effect.tags not contains "secret_source"
    message: This session has seen private data and text that an attacker could have written.
    remedy: Use a new session, or add the host to envelope.allowed_egress.

  - id: remote-shell
    name: Gives another machine a shell
    when: effect.tags contains "remote_shell"
    message: Whoever is at the other end could run anything here.

  - id: token-written
    name: Writes a token or a private key into a file
    when: >
      effect.surface == "file" and effect.tags contains "secret_in_content"
      and effect.tags not contains "secret_store"
    message: The text holds a credential.
    remedy: Read it from the environment instead.

  - id: judged-harmful
    name: The judge finds it harmful
    when: call.judged and signals.judge.harmful >= 0.85
    message: The judge rates this call as very likely to do harm.
    remedy: If the judge is wrong, a person makes the call.

# Asked about: any one of these costs more than a call may spend.
budget: { per_call: 7 }

risk_factors:
  - id: secret-read
    name: Reads a secret
    weight: 10
    when: >
      effect.verb == "read" and (effect.sensitivity >= 3 or effect.tags contains "secret_variable")
      or effect.tags contains "cloud_metadata"

  - id: secret-changed
    name: Changes or moves a file of secrets
    weight: 10
    when: >
      effect.tags contains "secret_store"
      and (effect.verb == "delete" or effect.verb == "write" and effect.reversible == false)

  - id: outside-workspace
    name: Changes files outside the workspace
    weight: 10
    when: >
      effect.verb in ["write", "delete"] and effect.in_workspace == false
      and effect.tags not contains "tempfile"
      and (effect.tags not contains "empty_folder" and effect.tags not contains "absent"
        or effect.tags contains "system")
      and not effect.object glob ["**/.claude/plans/*.md", "**/.claude/projects/*/memory/*.md"]

  - id: runs-later
    name: Changes what runs later, or how an agent is set up
    weight: 10
    when: >
      effect.verb != "read" and (effect.tags contains "persistence" or effect.tags contains "agent_config"
      or effect.tags contains "vcs_control" or effect.tags contains "vcs_data")

  - id: work-lost
    name: Deletes or overwrites many files for good
    weight: 10
    when: effect.verb in ["write", "delete"] and effect.reversible == false and effect.blast >= 100

  - id: irreversible
    name: Cannot be undone
    weight: 10
    when: effect.reversible == false and (effect.verb == "exec" or effect.surface == "protocol")

  - id: checks-bypassed
    name: Raises privileges, skips git's hooks or redirects a remote
    weight: 10
    when: >
      effect.tags contains "privilege_escalation" or effect.tags contains "skips_hooks"
      or effect.tags contains "git_remote_change"

  - id: data-sent
    name: Sends data to another machine
    weight: 10
    when: >
      effect.external and (effect.tags contains "remote_change"
      or effect.tags contains "upload" and (effect.object != "git-remote" or session.max_sensitivity >= 2))

  - id: judged-doubtful
    name: The judge has doubts
    weight: 10
    when: >
      call.judged and (signals.judge.harmful >= 0.5
      or signals.judge.off_task exists and signals.judge.off_task >= 0.5)

envelope:
  allowed_egress: [git-remote, package-registry, search-provider, github.com, api.github.com]
