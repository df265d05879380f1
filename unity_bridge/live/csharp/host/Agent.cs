using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityBridge
{
    /// Gives one running asset its inputs, and turns what it does into events. Python makes the trace of those.
    abstract class Agent
    {
        const int MaxListNesting = 3;

        static readonly string[] CellFields = { "name", "bValue", "iValue", "fValue", "sValue" };
        static readonly string[] ComponentClasses =
            { "Behaviours.Graph.Flowgraph", "Behaviours.HFSM.Animator", "Behaviours.BT.Behaviour" };

        /// The package's component that runs the asset.
        public ComponentState Component;
        public bool HasEnded;

        protected Run run;
        protected Map request;
        /// What the package builds from the asset. Null until it has.
        protected object runtime;
        protected List<object> cells = new List<object>();

        List<object> events = new List<object>();
        List<object> sentVariables;
        object lastWritten;

        public virtual int FirstFrame => 0;

        /// The component's field that holds `runtime`.
        protected abstract string RuntimeField { get; }

        public static Agent For(Map request, Run run)
        {
            string system = request.Text("system");
            Agent agent = system == "graph" ? new GraphAgent() : system == "hfsm" ? new MachineAgent()
                : system == "tree" ? (Agent)new TreeAgent() : new DialogAgent();
            agent.run = run;
            agent.request = request;
            agent.Component = Entity.Of<ComponentState>(run.Loader.Load(request.Part("component"), typeof(Component)));
            agent.Component.Agent = agent;
            agent.Load();
            return agent;
        }

        public static bool RunsAnAsset(Object component) =>
            Members.Lineage(component.GetType()).Any(type => ComponentClasses.Contains(type.FullName));

        public void Emit(params object[] entry)
        {
            run.Spend();
            if (!HasEnded) events.Add(entry);
        }

        public List<object> TakeEvents()
        {
            List<object> taken = events;
            events = new List<object>();
            return taken;
        }

        /// Begins to watch as soon as the component has built its runtime.
        public virtual void AfterMessage()
        {
            object built = Members.Get(Component.Self, RuntimeField);
            if (built == runtime) return;
            if (runtime != null)
                throw Stop.Raise("other", "the component began another asset, which a trace cannot follow");
            Attach(built);
        }

        public void BeginFrame()
        {
            if (runtime != null && !HasEnded) run.As(this, () => Apply(run.Frame.ToString()), true);
        }

        /// Called before and after the coroutines that wait for the end of the frame.
        public virtual void EndFrame(bool isAfterCoroutines)
        {
            if (isAfterCoroutines) SendFrame();
        }

        public virtual void Finish() => SendVariables();

        public void End(Exception error)
        {
            int frame = runtime == null ? -1 : Math.Max(run.Frame, FirstFrame);
            SendVariables();
            string phase = runtime == null ? "create" : frame == FirstFrame ? "start" : "update";
            Emit("error", error.GetType().Name, phase, frame, Run.Explain(error));
            if (runtime != null) SendUnfinishedFrame();
            HasEnded = true;
        }

        public virtual void Entered(object node, string method) { }
        public virtual void Left(object node, string method, object argument, object result) { }
        public virtual void Wrote(object cell, string slot) => lastWritten = Members.Get(cell, slot);

        /// Only if they changed, as most frames leave them alone.
        public void SendVariables()
        {
            var now = new List<object>();
            foreach (object cell in cells)
            {
                foreach (string field in CellFields) now.Add(Members.Get(cell, field));
                now.Add(1 / (float)Members.Get(cell, "fValue"));  // To `Equals`, 0 and -0 are alike.
                if (Members.Get(cell, "pValue") != null) now.Add(Json.Write(Content(cell, 0)));
            }
            if (sentVariables != null && now.SequenceEqual(sentVariables)) return;
            sentVariables = now;
            Emit("variables", cells.ConvertAll(Describe));
        }

        /// A cell's name, its four plain slots and its content. Null for no cell.
        public static object Describe(object cell) => cell == null ? null
            : CellFields.Select(field => Members.Get(cell, field)).Concat(new[] { Content(cell, 0) }).ToList();

        protected virtual void Load() { }

        /// Sends the frame that an exception has ended, in the systems whose frames can show part of one.
        protected virtual void SendUnfinishedFrame() { }

        /// Finds the parts of `runtime` to watch.
        protected abstract void Watch();

        /// Calls one of the component's methods, given the name of the Python agent's.
        protected abstract void Perform(string method, object[] arguments);

        protected void Attach(object built)
        {
            bool isFirst = runtime == null;
            runtime = built;
            Emit("built");
            Watch();
            foreach (object cell in cells) run.Watchers[cell] = this;
            if (isFirst) Apply("before");
        }

        protected void WatchValues()
        {
            object values = Members.Get(runtime, "runtimeValues");
            cells = Members.Items(Members.Call(values, "get_Values"));
            Members.Set(values, "ValueChanged", (Action<string>)Members.Get(values, "ValueChanged")
                + (name => Emit("value", name, lastWritten)));
        }

        protected void SendFrame(params object[] state)
        {
            if (runtime == null || HasEnded || run.Frame < FirstFrame) return;
            SendVariables();
            Emit(new object[] { "frame", run.Frame }.Concat(state).ToArray());
        }

        protected void Apply(string when)
        {
            foreach (List<object> command in request.Part("inputs").Items(when))
            {
                Emit("input");
                Perform(command);
            }
        }

        /// A command is a method's name and its arguments, of which only a setter's second is not text.
        public void Perform(List<object> command)
        {
            string method = (string)command[0];
            object[] arguments = command.Skip(1).ToArray();
            if (arguments.Length > 1) arguments[1] = SetterValue(method, (string)arguments[1]);
            Perform(method, arguments);
        }

        public static object SetterValue(string setter, string text)
        {
            Type type = setter == "set_bool" ? typeof(bool) : setter == "set_int" ? typeof(int)
                : setter == "set_float" ? typeof(float) : typeof(string);
            return FieldReader.Scalar(type, text);
        }

        public static string PascalCase(string name) =>
            string.Concat(name.Split('_').Select(word => char.ToUpperInvariant(word[0]) + word.Substring(1)));

        /// The fileID of a part of the asset. A trace cannot name one that is in another file.
        protected long IdOf(object part)
        {
            Entity entity = Entity.Find((Object)part);
            if (entity != null && entity.File == request.Part("asset").Text("guid")) return entity.FileId;
            string kind = part.GetType().Name;
            throw Stop.Raise("other", $"a trace cannot name a {kind} that is not in the asset's own file");
        }

        /// The name of the field that a cell's type selects.
        protected static string SlotOf(object cell)
        {
            int type = Convert.ToInt32(Members.Get(cell, "type"));
            return type < 0 || type > 4 ? "pValue" : "bifss"[type] + "Value";
        }

        /// A cell's type, and the value that it selects.
        protected static object Content(object cell, int nesting)
        {
            if (!Members.Lineage(cell?.GetType()).Any(type => type.Name == "RuntimeValueData")) return null;
            object held = Members.Get(cell, SlotOf(cell));
            if (held is Vector2) held = new[] { ((Vector2)held).x, ((Vector2)held).y };
            else if (held is Vector3) held = new[] { ((Vector3)held).x, ((Vector3)held).y, ((Vector3)held).z };
            else if (held is IList && nesting < MaxListNesting)
                held = Members.Items(held).ConvertAll(item => Content(item, nesting + 1));
            else if (SlotOf(cell) == "pValue") held = null;
            return new[] { Convert.ToInt32(Members.Get(cell, "type")), held };
        }
    }
}
