const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const IS_MAC = /Mac|iP/.test(navigator.platform);

/**
 * The commands of both the viewer and the editor. Each has its `keys`, says what it `does`, and may have a `button`.
 * "Arrows" is any of the four, and `run` gets its direction. One that works `whileTyping` also does so in a field.
 */
function viewingCommands(canvas, player, search) {
  const goTowards = (direction) => {
    const box = canvas.boxTowards(...direction);
    if (box !== null) canvas.goTo(box);
  };
  // Leaving the search keeps the match that it selected.
  const dismiss = () => {
    if (canvas.cancelGesture()) return;
    if (!document.activeElement.matches("#search, aside *")) canvas.select(null);
    search.clear();
    canvas.frame.focus();
  };
  return [
    { keys: ["Arrows"], does: "Select the next node that way", run: goTowards },
    { keys: ["Shift+Arrows"], does: "Pan", run: ([dx, dy]) => canvas.pan(-80 * dx, -80 * dy) },
    { keys: ["+", "="], does: "Zoom in", button: "zoom-in", run: () => canvas.zoom(1.25) },
    { keys: ["-"], does: "Zoom out", button: "zoom-out", run: () => canvas.zoom(0.8) },
    { keys: ["F"], does: "Fit", button: "fit", run: () => canvas.fit() },
    { keys: ["Enter"], does: "Open the selected group", run: () => canvas.enter(canvas.selected) },
    { keys: ["Backspace"], does: "Leave the open group", run: () => canvas.leave() },
    { keys: ["/"], does: "Search; Enter goes to the next match", run: () => search.field.select() },
    { keys: ["Escape"], does: "Clear the search and the selection", whileTyping: true, run: dismiss },
    { keys: ["Space"], does: "Play or pause the replay", button: "play", run: () => player.toggle() },
    { keys: ["."], does: "Step forward", button: "next", run: () => player.seek(player.position + 1) },
    { keys: [","], does: "Step back", button: "previous", run: () => player.seek(player.position - 1) },
    { keys: ["Home"], does: "Leave the replay", button: "first", run: () => player.seek(0) },
    { keys: ["End"], does: "Go to the last step", run: () => player.seek(Infinity) },
    { keys: ["T"], does: "Light or dark", button: "theme", run: switchTheme },
    { keys: ["?"], does: "List the keys", button: "help", run: () => byId("keys").showModal() },
  ];
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/** Gives each command its keys, its button and its line in the list of keys. The first to claim a key has it. */
function bindCommands(commands, canvas) {
  const commandFor = (chord) => commands.find(({ keys }) => keys.includes(chord));
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.isComposing || !event.key || document.querySelector("dialog:modal")) return;
    const chord = chordOf(event);
    const command = commandFor(chord) ?? commandFor(chord.replace(/^Shift\+(?=.$)/, ""));
    if (!command || (!command.whileTyping && isForTheFocusedControl(event))) return;
    if (command.run(DIRECTIONS[event.key]) !== false) event.preventDefault();
  });
  // A button that kept the focus after a click would take Enter and Space for itself.
  addEventListener("click", ({ target, detail }) => {
    const button = target.closest("button:not(dialog *)");
    if (detail && button && [button, document.body].includes(document.activeElement)) canvas.frame.focus();
  });
  for (const command of commands) {
    if (command.button) byId(command.button).onclick = () => command.run();
    const keys = command.keys.filter((chord) => commandFor(chord) === command).map(chordText);
    const line = element("div", {}, element("dt", {}, keys.join(" or ")), element("dd", {}, command.does));
    if (keys.length) byId("keys").querySelector("dl").append(line);
  }
}

/** Such as "Ctrl+Shift+Z". Ctrl stands for Command too. */
function chordOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const name = key in DIRECTIONS ? "Arrows" : key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
  return [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift", name].filter(Boolean).join("+");
}

function chordText(chord) {
  return IS_MAC ? chord.replace("Ctrl+", "⌘").replace("Alt+", "⌥") : chord;
}

function isForTheFocusedControl({ target, key, altKey, ctrlKey, metaKey }) {
  if (target.matches("textarea, select, input:not([type=range], [type=checkbox])")) return true;
  if (key in DIRECTIONS) return !(altKey || ctrlKey || metaKey) && target.matches("input, section");
  return target.matches("button, a, summary, [type=checkbox]") && (key === "Enter" || key === " ");
}
