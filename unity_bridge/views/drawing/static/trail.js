/** Says where the user is: the open groups in the top bar, and the selection to a screen reader. */
function followWithTrail(canvas) {
  const showGroups = () => {
    if (canvas.sheet === null) return;
    const sheets = [canvas.sheet, ...canvas.entrances().map((box) => data.boxes[box].sheet)].reverse();
    byId("trail").replaceChildren(...sheets.flatMap((sheet) => ["›", sheetButton(canvas, sheet)]).slice(1));
  };
  for (const event of ["open", "load"]) canvas.addEventListener(event, showGroups);
  canvas.addEventListener("select", () => {
    const { selection } = canvas;
    byId("spoken").textContent = selection.length > 1 ? count(selection.length, "node") : selection.map(nameOf).join();
  });
}
