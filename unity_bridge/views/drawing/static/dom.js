"use strict";

// page.py joins the scripts into one, in which `data` is what its `describe` gives, with the geometry.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

/** Text goes in as text nodes, never as HTML. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children) if (child) made.append(child);
  return made;
}

function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS(byId("values").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

function centreOf([left, top, right, bottom]) {
  return [(left + right) / 2, (top + bottom) / 2];
}

function overlaps(a, b) {
  return a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
}

function nameOf(box) {
  const { title, detail } = data.boxes[box];
  return detail ? `${title} [${detail}]` : title;
}

function wiresOf(box) {
  return data.wires.flatMap(({ source, target }, wire) => (box !== null && (source === box || target === box) ? [wire] : []));
}

/** The groups that a box is in, from the inside out. */
function* groupsAround(box) {
  while ((box = data.sheets[data.boxes[box].sheet].owner) !== null) yield box;
}
