const POLL_MILLISECONDS = 2000;
const STOPPED = {
  message: "The editor's server has stopped, so nothing can be changed or saved here",
  help: "run `unity-bridge edit` again; it kept the edits that it had received",
};

/** Calls the server. A refusal is thrown with its `message` and `help`, and with the `state` if that was stale. */
async function callServer(name, body) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let response, answer;
  try {
    response = await fetch(`api/${name}`, request);
    answer = await response.text();
  } catch {
    throw Object.assign(new Error(), STOPPED, { isStopped: true });
  }
  if (response.ok) return JSON.parse(answer);
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const { error, state } = isJson ? JSON.parse(answer) : {};
  throw Object.assign(new Error(`The server answered ${response.status} ${response.statusText}`), error, { state });
}

/** Only a plain word gets a capital, and no path or name from the code. */
function sentence(text) {
  const capitalised = text?.replace(/^[a-z](?=[a-z']*([ ,]|$))/, (letter) => letter.toUpperCase());
  return text ? `${capitalised}${/[.?!]$/.test(text) ? "" : "."}` : "";
}

/** One asset as the server has it. Tells of `change` after each new picture, and of `state` after each answer. */
class Editor extends EventTarget {
  state = null;
  /** How many changes the server has yet to answer. */
  pending = 0;
  #queue = Promise.resolve();
  #notices = "";
  #fading;

  constructor(asset, canvas, player) {
    super();
    Object.assign(this, { asset, canvas, player });
    for (const event of ["pointerdown", "keydown"])
      addEventListener(event, () => (byId("message").hidden = true), true);
  }

  /** Shows the asset, and from then on follows other tabs and the file. */
  async open() {
    this.#take(await this.call("open"));
    // What a dialog offers is for the picture under it, so that stays. If it is stale, the server refuses the edit.
    const poll = () =>
      this.pending || document.hidden || document.querySelector("dialog:modal") || this.#inTurn(() => this.#poll());
    setInterval(poll, POLL_MILLISECONDS);
    addEventListener("focus", poll);
  }

  call(name, body = {}) {
    return callServer(name, { asset: this.asset, revision: this.state?.revision, ...body });
  }

  /** Resolves when all the changes so far are answered. */
  settled() {
    return this.#queue;
  }

  /**
   * Makes a call that changes the asset, after those before it, and gives the answer or null. `body` is a function,
   * so that it sees the picture that they left; if it gives null there is nothing to do.
   */
  change(name, body = () => ({}), { done, refused = (error) => this.say(error) } = {}) {
    this.#count(1);
    return this.#inTurn(async () => {
      try {
        const sent = body();
        const answer = sent && (await this.call(name, sent));
        if (answer) this.#take(answer, done);
        return answer;
      } catch (error) {
        if (error.state) this.#take(error.state);
        if (error.isStopped) this.#showNotices(error);
        refused(error);
        return null;
      } finally {
        this.#count(-1);
      }
    });
  }

  /** Applies the edits that a function gives, as one step to undo. */
  edit(makeEdits, options) {
    const body = () => {
      const edits = makeEdits();
      return edits.length ? { edits } : null;
    };
    return this.change("edit", body, options);
  }

  /** Shows a text or an error beside a point of the window: by default, under the selection. */
  say(what, [x, y] = this.canvas.anchor()) {
    const note = byId("message");
    note.className = what instanceof Error ? "error" : "";
    note.replaceChildren(sentence(what.message ?? what), element("small", {}, sentence(what.help)));
    note.hidden = false;
    placeNear(note, [x + 8, y + 12]);
    clearTimeout(this.#fading);
    if (!(what instanceof Error)) this.#fading = setTimeout(() => (note.hidden = true), 4000);
  }

  #inTurn(job) {
    const result = this.#queue.then(job);
    this.#queue = result.catch(reportError);
    return result;
  }

  #count(by) {
    this.pending += by;
    this.canvas.frame.ariaBusy = String(this.pending > 0);
  }

  async #poll() {
    const state = await this.call("open").catch((error) => this.#showNotices(error));
    if (state) this.#take(state);
  }

  #take({ picture, ...state }, done) {
    this.state = state;
    if (picture) this.canvas.redraw(picture);
    done?.(state);
    this.#showNotices(null);
    this.dispatchEvent(new Event("state"));
    if (picture) this.dispatchEvent(new Event("change"));
  }

  #showNotices(trouble) {
    const notices = [
      trouble && `${sentence(trouble.message)} ${sentence(trouble.help)}`,
      this.state.changed_on_disk && "The file has changed on disk. Saving merges that change with yours.",
      ...this.state.notices,
    ].filter(Boolean);
    if (String(notices) !== this.#notices) showNotices(notices);
    this.#notices = String(notices);
  }
}

/** Puts a floating element at a point of the window, or as near as it fits. */
function placeNear(floating, [x, y]) {
  Object.assign(floating.style, { left: 0, top: 0 });
  const within = (at, room) => `${Math.max(Math.min(at, room - 8), 8)}px`;
  const [left, top] = [within(x, innerWidth - floating.offsetWidth), within(y, innerHeight - floating.offsetHeight)];
  Object.assign(floating.style, { left, top });
}

/** Makes these the children, and leaves alone each that is already in its place. */
function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.childNodes]) if (!wanted.has(child)) child.remove();
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}
