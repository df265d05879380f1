using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using System.Threading;

namespace UnityBridge
{
    /// One run: its world, and the agents whose traces Python wants.
    class Run : Hooks.IListener
    {
        const int EventsPerCall = 8;

        static readonly string StartUpAssemblies =
            string.Join(", ", Assemblies.Mentioning("RuntimeInitializeOnLoadMethodAttribute"));

        public static Run Current;

        public readonly World World = new World();
        public readonly List<Agent> Agents = new List<Agent>();
        /// The agent that watches each runtime node or variable.
        public readonly Dictionary<object, Agent> Watchers = new Dictionary<object, Agent>();
        public readonly Dictionary<object, StubCall.State> StubStates = new Dictionary<object, StubCall.State>();
        public Loader Loader;
        public long MaxCalls, MaxDepth;
        /// The number of the frame under way. Set-up, and a state machine's start, are -1.
        public int Frame = -1;

        readonly List<string> notes = new List<string>();
        Agent active;
        long eventsLeft;

        /// The agent that gets log lines and draws. There is none while assets load.
        public static Agent Active => Hooks.Listener == null ? null : Current.active;

        public static Run Begin(Map request)
        {
            Hooks.Listener = null;
            Entity.All.Clear();
            CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;  // The last run may have changed it.
            var run = Current = new Run();
            run.MaxCalls = request.Number("max_calls");
            run.MaxDepth = request.Number("max_depth");
            run.Loader = new Loader(request.Part("files"));
            run.World.Clock.UnscaledDelta = FieldReader.Float(request.Text("dt"));
            run.RenewLimit();
            Statics.Reset();
            SynchronizationContext.SetSynchronizationContext(run.World.Continuations);
            if (StartUpAssemblies != "") Note($"no [RuntimeInitializeOnLoadMethod] of {StartUpAssemblies} was run");
            return run;
        }

        public Map Play(Map request)
        {
            Loader.LoadScene("scene");
            foreach (Map wanted in request.Items("agents")) Agents.Add(Agent.For(wanted, this));
            Hooks.Listener = this;
            World.Refresh(World.Roots);
            bool hasStartFrame = Agents.Any(agent => agent.FirstFrame < 0);
            if (hasStartFrame) World.Step(World.Clock.UnscaledDelta, false);
            foreach (string dt in request.Items("steps"))
            {
                if (Agents.All(agent => agent.HasEnded)) break;
                Frame++;
                RenewLimit();
                World.Step(FieldReader.Float(dt), hasStartFrame || Frame > 0);
            }
            foreach (Agent agent in Agents) agent.Finish();
            return Report(null);
        }

        /// One call on a dialog, whose runner is in Python.
        public Map Talk(Map request)
        {
            var dialog = (DialogAgent)Agents[0];
            object result = null;
            Frame = (int)request.Number("step");
            RenewLimit();
            As(dialog, () => result = dialog.Answer(request), true);
            dialog.SendVariables();
            return Report(result);
        }

        /// Runs the game's code on behalf of an agent. If that `owns` it, an exception ends the agent's trace.
        /// Otherwise it is logged, as Unity logs it.
        public void As(Agent agent, Action code, bool owns)
        {
            Agent outer = active;
            active = agent;
            try { code(); }
            catch (Exception error)
            {
                Stop.Rethrow(error);
                if (owns) agent.End(Stop.Innermost(error));
                else Log(Stop.Innermost(error));
            }
            finally { active = outer; }
        }

        public static void Log(string level, string message)
        {
            if (Active != null) Active.Emit("log", level, message, Current.Frame);
            else if (level == "error") Note("outside this trace, the C# logged the error: " + message);
        }

        public static void Log(Exception error) => Log("error", $"{error.GetType().Name}: {error.Message}");

        /// The message, and the innermost method that the exception came from. If that is a package's, the innermost
        /// of the game's own follows it.
        public static string Explain(Exception error)
        {
            var methods = (new StackTrace(error).GetFrames() ?? new StackFrame[0])
                .Select(frame => frame.GetMethod()).Where(method => Lacks.IsUserType(method?.DeclaringType)).ToList();
            MethodBase own = methods.Find(method => !NameOf(method).StartsWith("Behaviours."));
            string message = error.Message.Replace("\r", "").Replace('\n', ' ').TrimEnd('.');
            if (methods.Count > 0) message += ", in " + NameOf(methods[0]);
            return own == null || own == methods[0] ? message : $"{message}, called from {NameOf(own)}";
        }

        public static void Note(string note)
        {
            if (!Current.notes.Contains(note)) Current.notes.Add(note);
        }

        public static void Approximated(string type) =>
            Note($"this run used our version of {type}'s native maths, whose last bits may not be Unity's");

        /// Python draws, so that a seed gives the same numbers as in a run of the twins.
        public static double Draw(string kind, object low, object high)
        {
            Current.Spend();
            Active?.Emit("draw");
            Map reply = Python.Ask("draw", Current.Agents.IndexOf(Active), kind, low, high);
            return FieldReader.Number(reply.Text("result"));
        }

        /// A loop within one handler makes no calls, but would fill the memory with events.
        public void Spend()
        {
            if (--eventsLeft < 0) Python.Ask("limit");
        }

        public void Entered(object self, string method, object argument)
        {
            if (method == "CallNodeChanged") WatcherOf(argument)?.Entered(argument, method);
            else (WatcherOf(self) ?? active as GraphAgent)?.Entered(self, method);
        }

        public void Left(object result, object self, string method, object argument) =>
            WatcherOf(self)?.Left(self, method, argument, result);

        public void Wrote(object cell, string slot) => WatcherOf(cell)?.Wrote(cell, slot);
        public object Called(string method, object[] arguments) => ((DialogAgent)Agents[0]).Called(method, arguments);

        /// A coroutine goes by the method that was written, and not by the class that the compiler makes of it.
        static string NameOf(MethodBase method) =>
            Regex.Replace($"{method.DeclaringType}.{method.Name}", @"\+<(\w+)>[^.]*\.MoveNext$", ".$1");

        public Agent WatcherOf(object part)
        {
            Agent agent;
            return Watchers.TryGetValue(part, out agent) ? agent : null;
        }

        void RenewLimit() => eventsLeft = Math.Min(MaxCalls, int.MaxValue) * EventsPerCall;

        Map Report(object result) => new Map
        {
            { "result", result }, { "notes", notes },
            { "events", Agents.Select(agent => agent.TakeEvents()).ToList() },
        };
    }
}
