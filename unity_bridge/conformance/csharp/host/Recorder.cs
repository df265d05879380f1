using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityBridge
{
    /// What one run logs, calls and pulls.
    class Recorder
    {
        const int MaxListNesting = 3, EntriesPerCall = 4;

        /// Null between runs, when log lines are dropped.
        public static Recorder Current;

        public readonly List<Map> Lines = new List<Map>();
        public readonly List<Map> Calls = new List<Map>();
        /// What each call gave, if it was a pull that returned.
        public readonly List<object> Pulled = new List<object>();

        readonly long maxCalls, maxDepth;
        int depth;

        public Recorder(long maxCalls, long maxDepth)
        {
            this.maxCalls = maxCalls;
            this.maxDepth = maxDepth;
        }

        /// The class of the innermost task that was running, if the run threw.
        public string Busy { get; private set; }

        public static void Log(string level, object message)
        {
            Current?.Lines.Add(new Map { { "level", level }, { "message", message?.ToString() ?? "Null" } });
            CheckGrowth(Current?.Lines.Count ?? 0);
        }

        /// A loop within one handler makes no calls, but would fill the memory with log lines or draws.
        public static void CheckGrowth(int entries)
        {
            if (entries > Current?.maxCalls * EntriesPerCall) throw new TooManyCalls();
        }

        /// Puts a forwarding method in the place of each bound handler. The assemblies stay as they are.
        public void Watch(object runtimeGraph, Dictionary<Object, long> fileIds)
        {
            var tasks = (IDictionary)Members.Get(Members.Get(runtimeGraph, "runtimeRootGroupData"), "runtimeTasks");
            foreach (object data in tasks.Values)
            {
                Watch("sync", (IDictionary)Members.Get(data, "runtimeOutputs"), fileIds);
                Watch("pull", (IDictionary)Members.Get(data, "runtimeInputs"), fileIds);
            }
        }

        public static Map Slots(object cell) => new Map
        {
            { "name", Members.Get(cell, "name") },
            { "type", Members.Get(cell, "type").ToString() },
            { "bool", Members.Get(cell, "bValue") },
            { "int", Members.Get(cell, "iValue") },
            { "float", Members.Get(cell, "fValue") },
            { "string", Members.Get(cell, "sValue") },
        };

        /// The name of the field that a cell's type selects.
        public static string SlotOf(object cell)
        {
            int type = Convert.ToInt32(Members.Get(cell, "type"));
            return type < 0 || type > 4 ? "pValue" : "bifss"[type] + "Value";
        }

        void Watch(string kind, IDictionary anchors, Dictionary<Object, long> fileIds)
        {
            foreach (object anchor in anchors?.Values ?? new object[0])
            {
                var method = (MethodInfo)Members.Get(anchor, "method");
                long task = fileIds[(Object)Members.Get(anchor, "task")];
                var call = new Map { { "kind", kind }, { "task", task }, { "method", method.Name } };
                Members.Field(anchor, "method").SetValue(anchor, new Forwarder(method, call));
            }
        }

        object Call(Map call, MethodInfo method, object task, object[] arguments)
        {
            // At Python's depth, and on a stack that holds it, so that a cycle does not cost a new process.
            if (++depth > maxDepth) throw new StackOverflowException();
            if (Calls.Count >= maxCalls) throw new TooManyCalls();
            int number = Calls.Count;
            string caller = Busy;
            Calls.Add(call);
            Pulled.Add(null);
            Busy = task.GetType().FullName;
            object result = null;
            Exception thrown = null;
            try { result = method.Invoke(task, arguments); }
            catch (TargetInvocationException error) { thrown = error; }
            depth--;
            // Thrown from here, and not inside a catch, or CoreCLR takes minutes to unwind a deep stack.
            if (thrown != null) throw new TargetInvocationException(thrown.InnerException);
            Busy = caller;
            if (call.Text("kind") == "pull") Pulled[number] = Content(result, 0);
            return result;
        }

        static object Content(object cell, int nesting)
        {
            if (!Members.Lineage(cell?.GetType()).Any(type => type.Name == "RuntimeValueData")) return null;
            object held = Members.Get(cell, SlotOf(cell));
            if (held is Vector2) held = new[] { ((Vector2)held).x, ((Vector2)held).y };
            else if (held is Vector3) held = new[] { ((Vector3)held).x, ((Vector3)held).y, ((Vector3)held).z };
            else if (held is IList && nesting < MaxListNesting)
                held = ((IList)held).Cast<object>().Select(item => Content(item, nesting + 1)).ToList();
            else if (SlotOf(cell) == "pValue") held = null;
            return new[] { Members.Get(cell, "type").ToString(), held };
        }

        class Forwarder : MethodInfo
        {
            readonly MethodInfo real;
            readonly Map call;

            public Forwarder(MethodInfo real, Map call)
            {
                this.real = real;
                this.call = call;
            }

            public override object Invoke(
                object task, BindingFlags flags, Binder binder, object[] arguments, CultureInfo culture) =>
                Current.Call(call, real, task, arguments);

            public override string Name => real.Name;
            public override Type DeclaringType => real.DeclaringType;
            public override Type ReflectedType => real.ReflectedType;
            public override Type ReturnType => real.ReturnType;
            public override MethodAttributes Attributes => real.Attributes;
            public override RuntimeMethodHandle MethodHandle => real.MethodHandle;
            public override ICustomAttributeProvider ReturnTypeCustomAttributes => real.ReturnTypeCustomAttributes;
            public override MethodInfo GetBaseDefinition() => real.GetBaseDefinition();
            public override ParameterInfo[] GetParameters() => real.GetParameters();
            public override MethodImplAttributes GetMethodImplementationFlags() => real.GetMethodImplementationFlags();
            public override object[] GetCustomAttributes(bool inherit) => real.GetCustomAttributes(inherit);
            public override object[] GetCustomAttributes(Type of, bool inherit) =>
                real.GetCustomAttributes(of, inherit);
            public override bool IsDefined(Type attribute, bool inherit) => real.IsDefined(attribute, inherit);
        }
    }

    class TooManyCalls : Exception { }
}
