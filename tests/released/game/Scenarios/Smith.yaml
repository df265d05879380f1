set: {gold: 15}
choose: Yes
scenario:
  - {play: false}
  - choose: No
  - play
  - {set: {gold: 5}, cancelAtWait: 0}
