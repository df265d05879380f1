using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityBridge
{
    /// Follows a graph call by call.
    class GraphAgent : Agent
    {
        long calls, depth;
        bool hasStarted;

        protected override string RuntimeField => "runtimeGraph";

        // The component builds and starts its graph in one message, so watching begins at `start`.
        public override void AfterMessage() { }

        public override void Entered(object graph, string method)
        {
            if (graph != Members.Get(Component.Self, RuntimeField)) return;
            if (graph != runtime) Attach(graph);
            object start = Members.Get(Members.Get(graph, "runtimeRootGroupData"), "defaultRuntimeTaskData");
            hasStarted = true;
            if (start != null) Emit("start", IdOf(Members.Get(start, "task")));
            depth++;
        }

        public override void Left(object graph, string method, object argument, object result) =>
            Emit("end", --depth, null);

        public override void Wrote(object cell, string slot)
        {
            if (slot == SlotOf(cell)) Emit("value", Members.Get(cell, "name"), Content(cell, 0));
        }

        public override void EndFrame(bool isAfterCoroutines)
        {
            calls = 0;
            base.EndFrame(isAfterCoroutines);
        }

        public override void Finish()
        {
            if (!HasEnded && (run.World.Coroutines.AnyOn(Component) || run.World.Continuations.AreWaiting))
                Run.Note("a coroutine was still waiting at the end; a scenario such as `run for 2 s` gives it frames");
            base.Finish();
        }

        /// Puts a forwarding method in the place of each bound handler.
        protected override void Watch()
        {
            run.Watchers[runtime] = this;
            cells = Members.Items(Members.Get(runtime, "values"));
            var tasks = (IDictionary)Members.Get(Members.Get(runtime, "runtimeRootGroupData"), "runtimeTasks");
            foreach (DictionaryEntry caller in tasks)
            {
                Forward("sync", IdOf(caller.Key), (IDictionary)Members.Get(caller.Value, "runtimeOutputs"));
                Forward("pull", IdOf(caller.Key), (IDictionary)Members.Get(caller.Value, "runtimeInputs"));
            }
        }

        /// A graph has no setters, so a value goes straight into the first variable of that name.
        public static void SetVariable(List<object> cells, object name, object value)
        {
            object cell = cells.First(candidate => name.Equals(Members.Get(candidate, "name")));
            Members.Set(cell, SlotOf(cell), value);
            Run.Current.Wrote(cell, SlotOf(cell));
        }

        protected override void Perform(string method, object[] arguments)
        {
            if (method == "start" && hasStarted) Members.Call(runtime, "start");
            if (method != "start") SetVariable(cells, arguments[0], arguments[1]);
        }

        void Forward(string kind, long caller, IDictionary anchors)
        {
            foreach (DictionaryEntry anchor in anchors ?? new Hashtable())
            {
                var method = (MethodInfo)Members.Get(anchor.Value, "method");
                long callee = IdOf(Members.Get(anchor.Value, "task"));
                object[] call = { "call", kind, callee, method.Name, caller, anchor.Key };
                var forwarder = new Forwarder(method, (task, arguments) => Call(call, method, task, arguments));
                Members.Set(anchor.Value, "method", forwarder);
            }
        }

        object Call(object[] call, MethodInfo method, object task, object[] arguments)
        {
            // At Python's depth, and on a stack that holds it, so that a cycle does not cost a new process.
            if (depth > run.MaxDepth) throw new StackOverflowException();
            if (++calls > run.MaxCalls) Python.Ask("limit");
            Emit(call);
            object result = null;
            Exception thrown = null;
            long outerDepth = depth++;
            try { result = method.Invoke(task, arguments); }
            catch (TargetInvocationException error) { thrown = error; }
            depth = outerDepth;
            // Thrown from here, and not inside a catch, or CoreCLR takes minutes to unwind a deep stack.
            if (thrown != null) throw new TargetInvocationException(thrown.InnerException);
            Emit("end", depth, "pull".Equals(call[1]) ? Content(result, 0) : null);
            return result;
        }
    }
}
