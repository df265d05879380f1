version: 1
note: Every key, sentence and mapping of a frame scenario.
dt: 0.1
set: {ammo: 0}
host: {renderer: false}
scenario:
  - set sees to yes
  - run for 300 ms
  - {call: [[set_int, ammo, 3], [SetFloat, speed, 2.5]], dt: 0.25}
  - pause
  - run for 1 frames
  - resume
  - {set: {sees: false}, trigger: [hit], run: 0.2}
  - play Combat/Aim
  - trigger hit
  - restart
