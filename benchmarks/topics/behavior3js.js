// Times behavior3js on a tree: node behavior3js.js TREE.json LEAVES TICKS. Prints the shortest seconds for one tick.
const b3 = (globalThis.b3 = require("behavior3js")); // Its repeaters look for a global of this name.
const [path, leaves, ticks] = process.argv.slice(2);

const deciding = (result) => ({ tick: () => result });
const counting = (result) => ({
  open: (tick) => void tick.target.opened++,
  tick: (tick) => (tick.target.ticked++, result),
  close: (tick) => void tick.target.closed++,
});
const hooks = { deciding, counting }[leaves];
const leaf = (result) => b3.Class(b3.Action, hooks(result));

const tree = new b3.BehaviorTree();
const data = JSON.parse(require("fs").readFileSync(path, "utf8"));
tree.load(data, hooks && { Succeeder: leaf(b3.SUCCESS), Failer: leaf(b3.FAILURE) });

const [target, blackboard] = [{ opened: 0, ticked: 0, closed: 0 }, new b3.Blackboard()];
const times = Array.from({ length: 10 }, () => {
  const start = performance.now();
  for (let done = 0; done < Number(ticks); done++) tree.tick(target, blackboard);
  return (performance.now() - start) / 1000 / ticks;
});
console.log(Math.min(...times));
