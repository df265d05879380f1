// What the side panel lists, in the viewer and in the editor.

const LONGEST_LIST = 200;

function listed(heading, items, make) {
  if (!items.length) return [];
  const more = items.length - LONGEST_LIST;
  const rest = more > 0 ? [element("p", { className: "quiet" }, `and ${more.toLocaleString("en")} more`)] : [];
  return [element("h2", {}, heading), ...items.slice(0, LONGEST_LIST).map(make), ...rest];
}

function showNotices(notices) {
  byId("notices").replaceChildren(...notices.map((notice) => element("p", {}, notice)));
}

function findingCard(canvas, { box, severity, code, message, help, line }) {
  const isLink = box !== null && box !== canvas.selected;
  return element(
    isLink ? "button" : "div",
    { className: `finding ${severity}`, onclick: isLink ? () => canvas.goTo(box) : null },
    element("b", {}, `${severity} ${code}${line ? `, line ${line}` : ""}`),
    message,
    !isLink && element("small", {}, help),
  );
}

function gapCard(canvas, { box, message }) {
  const isLink = box !== null && box !== canvas.selected;
  const onclick = isLink ? () => canvas.goTo(box) : null;
  return element(isLink ? "button" : "div", { className: "finding warning", onclick }, message);
}

/** A wire as seen from `box`, which leads to its other end. */
function linkButton(canvas, wire, box) {
  const isOutgoing = wire.source === box;
  const [far, port] = isOutgoing ? [wire.target, wire.output] : [wire.source, wire.input];
  const name = far === null ? "nothing here" : nameOf(far);
  return element(
    "button",
    { onclick: () => far !== null && canvas.goTo(far) },
    element("span", { className: "quiet" }, `${port} ${isOutgoing ? "→" : "←"} `),
    name,
    ...[...wire.label, wire.remark].filter(Boolean).map((line) => element("small", {}, line)),
  );
}

function sheetButton(canvas, sheet) {
  const onclick = () => {
    canvas.open(sheet);
    canvas.select(null);
    canvas.frame.focus();
  };
  return element("button", { onclick }, data.sheets[sheet].title);
}

/** The sheets that no group owns, if there are several. */
function treeList(canvas) {
  const tops = data.sheets.flatMap((sheet, number) => (sheet.owner === null ? [number] : []));
  return listed("Trees", tops.length > 1 ? tops : [], (sheet) => sheetButton(canvas, sheet));
}
