using System.Collections;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace UnityBridge
{
    /// Follows a state machine. A node goes by its number in pre-order, since one can be listed twice.
    class MachineAgent : Agent
    {
        readonly Dictionary<object, int> numbers = new Dictionary<object, int>();
        readonly SortedSet<int> everStarted = new SortedSet<int>();
        readonly List<object> nodes = new List<object>();

        public override int FirstFrame => -1;

        protected override string RuntimeField => "runtimeLayer";

        public override void Entered(object node, string method)
        {
            if (method == "CallNodeChanged") Emit("node", "changed", numbers[node]);
            if (method != "start") return;
            everStarted.Add(numbers[node]);
            Emit("node", IsGroup(node) ? "enter" : "start", numbers[node]);
        }

        public override void Left(object node, string method, object hasFinished, object picked)
        {
            if (method == "end") Emit("node", "end", numbers[node]);
            var transitions = (IList)Members.Get(node, "transitions");
            if (method != "evaluateTransitions" || !(transitions?.Count > 0)) return;
            SendVariables();
            Emit("check", numbers[node], hasFinished, Ratio(node), transitions.IndexOf(picked));
        }

        public override void EndFrame(bool isAfterCoroutines)
        {
            if (!isAfterCoroutines || runtime == null) return;
            var chain = new List<object>();
            for (object node = nodes[0]; node != null; node = IsGroup(node) ? Members.Get(node, "actualNode") : null)
                chain.Add(node);
            object innermost = Members.Get(chain.Last(), "runtimeStateData");
            bool isTimed = Members.Lineage(Members.Get(innermost, "associatedState")?.GetType())
                .Any(type => type.FullName == "Behaviours.HFSM.ITimedState");
            Color? color = Component.Owner.Components.Select(each => each.Material?.Color)
                .FirstOrDefault(each => each != null);
            SendFrame(
                chain.ConvertAll(node => numbers[node]),
                everStarted.Where(number => (bool)Members.Get(nodes[number], "isRunning")).ToList(),
                Members.Get(Component.Self, "isPaused"),
                Ratio(chain.Last()),
                isTimed ? Members.Field(innermost.GetType(), "elapsed")?.GetValue(innermost) : null,
                chain.SelectMany(node => Members.Items(Members.Get(node, "runtimeServices")))
                    .Select(service => Members.Get(service, "tickElapsedTime")).ToList(),
                color == null ? null : new[] { color.Value.r, color.Value.g, color.Value.b, color.Value.a });
        }

        protected override void SendUnfinishedFrame() => EndFrame(true);

        protected override void Watch()
        {
            WatchValues();
            Emit("nodes", Watch(Members.Get(runtime, "runtimeRootGroupData"), -1, new List<object>()));
        }

        protected override void Perform(string method, object[] arguments) =>
            Members.Call(Component.Self, PascalCase(method), arguments);

        List<object> Watch(object node, int parent, List<object> listed)
        {
            int number = numbers[node] = nodes.Count;
            nodes.Add(node);
            run.Watchers[node] = this;
            listed.Add(new[] { IdOf(Members.Get(node, "associatedNode")), parent });
            if (IsGroup(node)) Members.Items(Members.Get(node, "nodes")).ForEach(child => Watch(child, number, listed));
            return listed;
        }

        static bool IsGroup(object node) => Members.Field(node.GetType(), "actualNode") != null;
        static object Ratio(object node) => Members.Get(Members.Get(node, "runtimeStateData"), "ratio");
    }
}
