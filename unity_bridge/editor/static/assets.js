/** The page for a folder: its assets, to search and open. `trouble` is why the one that was asked for did not open. */
async function showAssets(trouble = null) {
  const field = element("input", {
    type: "search",
    placeholder: "Search the assets",
    ariaLabel: "Search the assets",
    autocomplete: "off",
  });
  const list = element("div", { id: "asset-list" });
  const heading = element("h1", {}, "Assets");
  const page = element("main", { id: "assets" }, heading, field, list);
  const complain = ({ message, help }) =>
    field.before(element("p", { className: "refusal", role: "alert" }, `${sentence(message)} ${sentence(help)}`));
  document.body.replaceChildren(page);
  document.body.className = "listing";
  field.focus();
  if (trouble) complain(trouble);
  const answer = await callServer("assets", {}).catch(complain);
  if (!answer) return;
  document.title = heading.textContent = answer.root;

  const link = ({ path, kind, unsaved }) => {
    const cut = path.lastIndexOf("/") + 1;
    return element(
      "a",
      { href: `?${new URLSearchParams({ asset: path })}` },
      element("b", {}, path.slice(cut)),
      element("span", { className: "quiet" }, path.slice(0, cut)),
      unsaved && element("span", { className: "unsaved" }, "Unsaved changes"),
      element("small", {}, kind),
    );
  };
  const assets = answer.assets.toSorted((a, b) => b.unsaved - a.unsaved);
  field.oninput = () => {
    const words = field.value.toLowerCase().split(/\s+/);
    const found = assets.filter(({ path, kind }) =>
      words.every((word) => `${path} ${kind}`.toLowerCase().includes(word)),
    );
    const none = element(
      "p",
      { className: "quiet" },
      assets.length ? "Nothing found" : "There is no asset to edit here.",
    );
    list.replaceChildren(...(found.length ? listed(count(found.length, "asset"), found, link) : [none]));
  };
  field.oninput();
  page.onkeydown = (event) => {
    const stops = [field, ...list.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.indexOf(event.target) + step]?.focus();
    else if (event.key === "Enter" && event.target === field) stops[1]?.click();
    else return;
    event.preventDefault();
  };
  let isOpening = false;
  list.onclick = (event) => (isOpening = Boolean(event.target.closest("a")) && !isExtending(event));
  addEventListener(
    "beforeunload",
    (event) => !isOpening && assets.some(({ unsaved }) => unsaved) && event.preventDefault(),
  );
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}
