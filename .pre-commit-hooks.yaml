# It uses the agentid on PATH, and does nothing for a contributor who has none.
- id: agentid-trailer
  name: agentid trailer
  description: Record which AI coding harness and model made a commit
  entry: sh -c 'command -v agentid >/dev/null && agentid trailer "$@" || true' sh
  language: system
  stages: [prepare-commit-msg]
  always_run: true
