const canvas = new Canvas();
new Inspector(canvas);
const player = new Player(canvas);
const search = new Search(canvas);

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Each has its keys, and may have a button. */
const COMMANDS = [
  { keys: ["+", "="], button: "zoom-in", run: () => canvas.zoom(1.25) },
  { keys: ["-"], button: "zoom-out", run: () => canvas.zoom(0.8) },
  { keys: ["f", "F"], button: "fit", run: () => canvas.fit() },
  { keys: ["t", "T"], button: "theme", run: switchTheme },
  { keys: ["?"], button: "help", run: () => byId("keys").showModal() },
  { keys: ["/"], run: () => search.field.select() },
  { keys: ["Enter"], run: () => canvas.enter(canvas.selected) },
  { keys: ["Backspace"], run: () => canvas.leave() },
  { keys: ["Escape"], run: dismiss },
  { keys: [" "], button: "play", run: () => player.toggle() },
  { keys: ["."], button: "next", run: () => player.seek(player.position + 1) },
  { keys: [","], button: "previous", run: () => player.seek(player.position - 1) },
  { keys: ["Home"], button: "first", run: () => player.seek(0) },
  { keys: ["End"], run: () => player.seek(Infinity) },
];

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/** Leaving the search keeps the match that it selected. */
function dismiss() {
  if (document.activeElement !== search.field) canvas.select(null);
  search.clear();
  canvas.frame.focus();
}

function isForTheFocusedControl({ target, key }) {
  if (target === search.field) return key !== "Escape";
  if (key in DIRECTIONS) return target.matches("input, section");
  return byId("keys").open || (target.matches("button") && (key === "Enter" || key === " "));
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || isForTheFocusedControl(event)) return;
  const direction = DIRECTIONS[event.key];
  const command = COMMANDS.find(({ keys }) => keys.includes(event.key));
  if (direction && event.shiftKey) canvas.pan(-80 * direction[0], -80 * direction[1]);
  else if (direction) canvas.selectTowards(...direction);
  else if (command) command.run();
  else return;
  event.preventDefault();
});

for (const { button, run } of COMMANDS) if (button) byId(button).onclick = run;
canvas.open(0);
canvas.select(null);
