const canvas = new Canvas();
const player = new Player(canvas);
new Inspector(canvas);
followWithTrail(canvas);
bindCommands(viewingCommands(canvas, player, new Search(canvas)), canvas);
canvas.open(0);
canvas.select(null);
new Address(canvas, player);
