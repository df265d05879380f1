using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityBridge
{
    /// One call of a stub's method. While Python runs the stub, it can ask for what a hook or a handler would do.
    class StubCall
    {
        static readonly string[] ExceptionNamespaces =
            { "System.", "System.Collections.Generic.", "System.Reflection." };

        /// The innermost call under way.
        public static StubCall Current;

        readonly Run run = Run.Current;
        readonly object data;
        /// The `RuntimeValueCollection`, which a graph does not have.
        readonly object values;
        readonly List<object> cells;
        Exception thrown;

        /// `data` is the run state that the package keeps for the stubbed object in one instance of the asset.
        /// No agent need watch that instance, as it may be a spawned prefab's.
        public StubCall(object data)
        {
            this.data = data;
            object node = FirstField(data, "runtimeNodeData", "runtimeNode");
            object runtime = FirstField(node ?? data, "runtimeLayerData", "runtimeTree", "runtimeGraph");
            values = FirstField(runtime, "runtimeValues");
            cells = Members.Items(values == null ? Members.Get(runtime, "values") : Members.Call(values, "get_Values"));
            if (!run.StubStates.ContainsKey(data))
                run.StubStates.Add(data, new State { Number = run.StubStates.Count });
        }

        public object Make(Object stub, string method, float dt)
        {
            Entity entity = Entity.Of(stub);
            if (entity.File == null) throw Stop.Raise("other", "a stub cannot run in a clone of its asset");
            run.Spend();
            StubCall outer = Current;
            Current = this;
            Map reply;
            try
            {
                reply = Python.Ask("stub", entity.File, entity.FileId,
                    run.StubStates[data].Number, method, dt, cells.ConvertAll(Agent.Describe));
            }
            finally { Current = outer; }
            if (reply.ContainsKey("throws")) throw new TargetInvocationException(ExceptionFor(reply));
            if (reply.ContainsKey("ratio")) Members.Set(data, "ratio", FieldReader.Float(reply.Text("ratio")));
            Type type = Members.Methods(stub.GetType())[method].First().ReturnType;
            if (reply.Get("result") == null) return null;
            if (type.IsEnum) return Enum.Parse(type, reply.Text("result"), true);
            State state = run.StubStates[data];
            return state.Cell = Filled(state.Cell, type, reply.Items("result"));
        }

        public Map Answer(Map request)
        {
            var reply = new Map();
            try { reply["result"] = Perform(request.Text("call"), request.Items("arguments")); }
            catch (Exception error)
            {
                Stop.Rethrow(error);
                thrown = Stop.Innermost(error);
                reply["throws"] = thrown.GetType().Name;
            }
            reply["variables"] = cells.ConvertAll(Agent.Describe);
            return reply;
        }

        object Perform(string call, List<object> arguments)
        {
            switch (call)
            {
                case "fire": return Members.Call(data, "sync", arguments[0]);
                case "pull": return Agent.Describe(Members.Call(data, "getValue", arguments[0]));
                case "is_linked": return ((IDictionary)Members.Get(data, "runtimeOutputs")).Contains(arguments[0]);
                case "log": Run.Log((string)arguments[0], (string)arguments[1]); break;
                case "draw":
                    Run.Active?.Emit("draw");
                    return run.Agents.IndexOf(Run.Active);
                case "set_trigger":
                    Agent agent = cells.Select(run.WatcherOf).FirstOrDefault();
                    if (agent == null) throw Stop.Raise("other", "a stub can only set a trigger of a traced asset");
                    agent.Perform(new List<object> { call, arguments[0] });
                    break;
                default: Set(call, (string)arguments[0], Agent.SetterValue(call, (string)arguments[1])); break;
            }
            return null;
        }

        void Set(string setter, string name, object value)
        {
            if (values == null) GraphAgent.SetVariable(cells, name, value);
            else Members.Call(values, Agent.PascalCase(setter), name, value);
        }

        /// The value of the first of these fields that the object has and that is set.
        static object FirstField(object owner, params string[] names) => names
            .Select(name => Members.Field(owner.GetType(), name)?.GetValue(owner)).FirstOrDefault(each => each != null);

        /// The exception that passed through the stub, or else a new one for that which it raised.
        Exception ExceptionFor(Map reply)
        {
            string name = reply.Text("throws");
            if (thrown?.GetType().Name == name) return thrown;
            Type type = ExceptionNamespaces.Select(prefix => Type.GetType(prefix + name))
                .FirstOrDefault(each => each != null);
            if (type == null) throw Stop.Raise("other", $"a stub raised {name}, which is not an exception of .NET");
            return (Exception)Activator.CreateInstance(type, reply.Text("message"), null);
        }

        /// Gives a cell, or a new one, the type and the five slots that Python sent.
        static object Filled(object cell, Type type, List<object> sent)
        {
            cell = cell ?? Activator.CreateInstance(type, "");
            FieldInfo valueType = Members.Field(type, "type");
            valueType.SetValue(cell, Enum.ToObject(valueType.FieldType, int.Parse((string)sent[0])));
            Members.Set(cell, "bValue", "true".Equals(sent[1]));
            Members.Set(cell, "iValue", int.Parse((string)sent[2]));
            Members.Set(cell, "fValue", FieldReader.Float((string)sent[3]));
            Members.Set(cell, "sValue", sent[4]);
            Members.Set(cell, "pValue", sent[5] == null ? null : ListOrVector((List<object>)sent[5], type));
            return cell;
        }

        static object ListOrVector(List<object> items, Type cellType)
        {
            if (items.FirstOrDefault() is string)
            {
                List<float> axes = items.ConvertAll(item => FieldReader.Float((string)item));
                return axes.Count == 2 ? (object)new Vector2(axes[0], axes[1]) : new Vector3(axes[0], axes[1], axes[2]);
            }
            var cells = (IList)Activator.CreateInstance(typeof(List<>).MakeGenericType(cellType));
            foreach (List<object> item in items) cells.Add(item == null ? null : Filled(null, cellType, item));
            return cells;
        }

        /// What is kept between the calls of one stub in one instance.
        public class State
        {
            public int Number;
            /// A graph's task has one cell for its results.
            public object Cell;
        }
    }
}
