"use strict";

const byId = (id) => document.getElementById(id);

/** What `describe` in page.py gives, with the geometry. The editor replaces it after each edit. */
let data = JSON.parse(byId("data").textContent);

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

function contains(outer, inner) {
  return inner[0] >= outer[0] && inner[1] >= outer[1] && inner[2] <= outer[2] && inner[3] <= outer[3];
}

/** What tells a sheet or a box from the others, even in the next picture. Only the editor's have a `key`. */
function keyOf(list, number) {
  return list[number]?.key ?? String(number);
}

function numberOf(list, key) {
  const number = list.findIndex((_, each) => keyOf(list, each) === key);
  return number < 0 ? null : number;
}

function nameOf(box) {
  const { title, detail } = data.boxes[box];
  return detail ? `${title} [${detail}]` : title;
}

function wiresOf(...boxes) {
  const ends = new Set(boxes);
  return data.wires.flatMap(({ source, target }, wire) => (ends.has(source) || ends.has(target) ? [wire] : []));
}

/** The groups that a box is in, from the inside out. */
function* groupsAround(box) {
  while ((box = data.sheets[data.boxes[box].sheet].owner) !== null) yield box;
}
