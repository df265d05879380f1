using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityBridge
{
    /// Follows a tree. A node goes by its number in pre-order, since one can be listed twice.
    class TreeAgent : Agent
    {
        readonly Dictionary<object, int> numbers = new Dictionary<object, int>();
        readonly SortedSet<int> running = new SortedSet<int>();
        object status;

        protected override string RuntimeField => "runtimeTree";

        public override void Entered(object node, string method)
        {
            if (method == "start") running.Add(numbers[node]);
            if (method == "end") Emit("end", numbers[node]);
        }

        public override void Left(object node, string method, object argument, object result)
        {
            if (method == "start") Emit("start", numbers[node]);
            if (method == "end") running.Remove(numbers[node]);
            if (method != "update") return;
            int state = Convert.ToInt32(result);
            if (numbers[node] == 0) status = state;
            if (state != 0) Emit("result", numbers[node], state);
        }

        // A tree's recording has the variables as they are before a trigger's coroutine clears one.
        public override void EndFrame(bool isAfterCoroutines)
        {
            if (!isAfterCoroutines) SendFrame(status, running.ToList());
            status = null;
        }

        protected override void SendUnfinishedFrame() => EndFrame(false);

        protected override void Watch()
        {
            WatchValues();
            Watch(Members.Get(runtime, "runtimeNode"));
            Emit("nodes", numbers.Keys.Select(node => IdOf(Members.Get(node, "associatedNode"))).ToList());
        }

        protected override void Perform(string method, object[] arguments) =>
            Members.Call(Component.Self, method[0] + PascalCase(method).Substring(1), arguments);

        void Watch(object node)
        {
            numbers.Add(node, numbers.Count);
            run.Watchers[node] = this;
            object task = Members.Get(node, "runtimeTask");
            Members.Items(Members.Field(task?.GetType(), "runtimeChildNodes")?.GetValue(task)).ForEach(Watch);
        }
    }
}
