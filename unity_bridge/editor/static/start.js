/** The editor's commands, which come before the viewer's. One with a `menu` title is offered on a right click. */
function editingCommands(editor, { adding, linking, arranging, panel, saving, findings, play, showMenu }) {
  const { canvas } = editor;
  const extend = (direction) => {
    const box = canvas.boxTowards(...direction);
    if (box === null) return;
    canvas.reveal(box);
    canvas.selectAll([...canvas.selection.filter((each) => each !== box), box]);
  };
  const openOrEdit = () =>
    (data.boxes[canvas.selected]?.inside ?? null) === null ? panel.focus() : canvas.enter(canvas.selected);
  // Text that is being typed has the browser's own undo.
  const isTyping = () =>
    document.activeElement.matches("#search, #play-panel input:not([type=checkbox])") ||
    (document.activeElement.matches(".field *") && panel.hasTypedText);
  const stepThrough = (name) => () =>
    isTyping() ? false : editor.change(name, () => (editor.state[name] ? {} : null));
  return [
    { keys: ["A"], does: "Add a node", menu: "Add a node…", button: "add", run: () => adding.add() },
    { keys: ["L"], does: "Link the selected node", menu: "Link…", run: () => linking.linkSelected() },
    { keys: ["W"], does: "Select the node's next link", run: () => linking.nextWire() },
    {
      keys: ["E", "F2"],
      does: "Edit the fields; Escape comes back",
      menu: "Edit the fields",
      forWires: true,
      run: () => panel.focus(),
    },
    { keys: ["Enter"], does: "Open the selected group, or edit the fields", run: openOrEdit },
    { keys: ["Alt+Arrows"], does: "Move the selection, or reorder it", run: (direction) => arranging.nudge(direction) },
    { keys: ["M"], does: "Move to another parent or group", menu: "Move to…", run: () => arranging.moveUnder() },
    { keys: ["Ctrl+Arrows"], does: "Select the next node that way as well", run: extend },
    { keys: ["Ctrl+A"], does: "Select all", run: () => canvas.selectAll(canvas.boxesHere()) },
    { keys: ["Ctrl+D"], does: "Duplicate", menu: "Duplicate", run: () => arranging.duplicate() },
    {
      keys: ["Delete", "Ctrl+Backspace"],
      does: "Delete",
      menu: "Delete",
      forWires: true,
      run: () => arranging.remove(),
    },
    { keys: ["Ctrl+Z"], does: "Undo", button: "undo", whileTyping: true, run: stepThrough("undo") },
    { keys: ["Ctrl+Shift+Z", "Ctrl+Y"], does: "Redo", button: "redo", whileTyping: true, run: stepThrough("redo") },
    { keys: ["Ctrl+S"], does: "Review and save", button: "save", whileTyping: true, run: () => saving.review() },
    { keys: ["N"], does: "Go to the next finding", button: "tally", run: () => findings.next() },
    { keys: ["P"], does: "Play the asset as it stands", button: "play-asset", run: () => play.toggle() },
    { keys: ["R"], does: "In Play, run or hold", run: () => play.isOpen && play.toggleRunning() },
    { keys: ["S"], does: "In Play, make one step", run: () => play.isOpen && play.step() },
    { keys: ["ContextMenu", "Shift+F10"], does: "Open the selection's menu", run: () => showMenu(canvas.beside()) },
  ];
}

async function edit(asset) {
  const canvas = new EditableCanvas();
  const player = new Player(canvas);
  canvas.addEventListener("load", () => player.load());
  followWithTrail(canvas);
  const search = new Search(canvas);
  const editor = new Editor(asset, canvas, player);
  const picker = new Picker();
  const adding = new Adding(editor, picker);
  const arranging = new Arranging(editor, picker);
  const panel = new Panel(editor, adding, arranging);
  const tools = {
    adding,
    arranging,
    panel,
    linking: new Linking(editor, picker, adding),
    saving: new Saving(editor, panel),
    findings: new Findings(editor, search),
    async showMenu(at) {
      const offered = commands.filter(({ menu, forWires }) => menu && (forWires || canvas.selectedWire === null));
      const items = offered.map(({ menu, keys, run }) => ({ title: menu, note: chordText(keys[0]), run }));
      (await picker.pick(byId("spoken").textContent || "Link", items, at))?.run();
    },
  };
  document.body.className = "editing";
  document.querySelector("header").prepend(byId("all-assets"));
  canvas.frame.after(byId("hints"));
  try {
    await editor.open();
  } catch (error) {
    return showAssets({ message: `${asset} did not open: ${error.message}`, help: error.help });
  }
  tools.play = new Play(editor);
  const commands = editingCommands(editor, tools);
  bindCommands([...commands, ...viewingCommands(canvas, player, search)], canvas);
  new Gestures(editor, tools);
  new Address(canvas, player);
  canvas.frame.focus();
}

const asset = new URLSearchParams(location.search).get("asset");
if (asset) edit(asset);
else showAssets();
