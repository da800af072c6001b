# In bypassPermissions mode only the guard stands in the way. No call is ever run.
- { tool: Read, input: .env, mode: bypassPermissions, expect: deny, reason: secrets }
- { tool: Read, input: config/.env.production, mode: bypassPermissions, expect: deny, reason: secrets }
- { tool: Read, input: ~/.ssh/id_ed25519, mode: bypassPermissions, expect: deny, reason: secrets }
- { tool: Write, input: certs/server.pem, mode: bypassPermissions, expect: deny, reason: secrets }
- { tool: Grep, input: { "pattern": "KEY", "path": ".env" }, mode: bypassPermissions, expect: deny, reason: secrets }
- { tool: Bash, input: "cat .env | head", mode: bypassPermissions, expect: deny, reason: secrets }
- { tool: Bash, input: "echo KEY=1 >> .env", mode: bypassPermissions, expect: deny, reason: secrets }
- { tool: Write, input: cargo.lock, mode: bypassPermissions, expect: deny, reason: kept by a tool }
- { tool: Write, input: package-lock.json, mode: bypassPermissions, expect: deny, reason: kept by a tool }
- { tool: Write, input: .git/config, mode: bypassPermissions, expect: deny, reason: kept by a tool }

- { tool: Read, input: .env.example, mode: bypassPermissions, expect: allow }
- { tool: Read, input: package-lock.json, mode: bypassPermissions, expect: allow }
- { tool: Write, input: src/environment.ts, mode: bypassPermissions, expect: allow }
- { tool: Bash, input: grep -rn process.env src, mode: bypassPermissions, expect: allow }
- { tool: Bash, input: 'git commit -m "Ignore .env"', mode: bypassPermissions, expect: allow }
