tree: Patrol
set: {distance: 9}
step_ms: 40
scenario:
  - {}
  - {agent: 1, time_ms: 100, set: {distance: 2}}
  - {time_ms: 200}
  - {agent: 1}
