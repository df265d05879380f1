using System;
using System.Collections;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;
using UnityEngine;

namespace UnityBridge
{
    /// Answers Python's requests. An answer with the key `problem` says why there is no result.
    public static class Driver
    {
        const int StackBytes = 64 << 20;

        public static string Answer(string request)
        {
            string answer = null;
            var worker = new Thread(() => answer = Json.Write(Dispatch((Map)Json.Read(request))), StackBytes);
            CultureInfo.DefaultThreadCurrentCulture = CultureInfo.InvariantCulture;
            CultureInfo.DefaultThreadCurrentUICulture = CultureInfo.InvariantCulture;
            worker.Start();
            worker.Join();
            return answer;
        }

        static Map Dispatch(Map request)
        {
            try
            {
                switch (request.Text("do"))
                {
                    case "open": Assemblies.Open(request.Items("files")); return new Map();
                    case "describe": return Describe(request.Text("class"));
                    case "time": return Time(request);
                    default: return Run(request);
                }
            }
            catch (Exception error)
            {
                return Problem(error, null);
            }
            finally
            {
                Recorder.Current = null;
            }
        }

        static Map Describe(string className)
        {
            Type type = Assemblies.Find(className);
            return type == null || type.IsAbstract || !Members.IsReference(type) ? new Map() : Members.Describe(type);
        }

        static Map Run(Map request)
        {
            Draws.Current = new Draws(request.Items("draws"), ulong.Parse(request.Text("seed")));
            var loader = new Loader((Map)request["objects"]);
            object graph, runtime = null;
            try { graph = loader.Load(request.Text("main")); }
            catch (Exception error) { return Problem(error, loader.Busy); }

            var recorder = new Recorder(long.Parse(request.Text("max_calls")), long.Parse(request.Text("max_depth")));
            Recorder.Current = recorder;
            MethodInfo create = Create();
            Exception thrown = Attempt(() => runtime = create.Invoke(null, new[] { graph, new GameObject("Host") }));
            var cells = new object[0];
            if (thrown == null)
            {
                cells = ((IList)Members.Get(runtime, "values")).Cast<object>().ToArray();
                foreach (var setting in (Map)request["set"]) Set(cells, setting.Key, (string)setting.Value);
                recorder.Watch(runtime, loader.FileIds);
                thrown = Attempt(Start(runtime));
                cells = ((IList)Members.Get(runtime, "values")).Cast<object>().ToArray();
            }
            if (thrown is TooManyCalls || IsLack(thrown)) return Problem(thrown, recorder.Busy);

            bool known = !(thrown is StackOverflowException);
            string phase = runtime == null ? "create" : "start";
            return new Map
            {
                { "draws", Draws.Current.Made },
                { "log", known ? recorder.Lines : null },
                { "calls", known ? recorder.Calls : null },
                { "values", known ? cells.Select(Recorder.Slots) : null },
                { "error", thrown == null ? null : new Map { { "type", thrown.GetType().Name }, { "phase", phase } } },
                { "pulled", known ? recorder.Pulled : null },
            };
        }

        /// The least time in nanoseconds for `start()` on a fresh runtime graph, untraced, with log lines dropped.
        static Map Time(Map request)
        {
            object[] arguments = { new Loader((Map)request["objects"]).Load(request.Text("main")), new GameObject() };
            long least = long.MaxValue;
            for (int batch = 0; batch < 31; batch++)
            {
                var starts = Enumerable.Range(0, 100).Select(_ => Start(Create().Invoke(null, arguments))).ToList();
                var watch = Stopwatch.StartNew();
                foreach (Action start in starts) start();
                least = Math.Min(least, (long)(watch.Elapsed.TotalMilliseconds * 1e6 / starts.Count));
            }
            return new Map { { "nanoseconds", least } };
        }

        static MethodInfo Create() =>
            Assemblies.Graph.GetType("Behaviours.Graph.Runtime.Utils", true).GetMethod("createWithGraph");

        static Action Start(object runtime) => (Action)Delegate.CreateDelegate(typeof(Action), runtime, "start");

        static void Set(object[] cells, string name, string text)
        {
            object cell = cells.First(candidate => name.Equals(Members.Get(candidate, "name")));
            FieldInfo slot = Members.Field(cell, Recorder.SlotOf(cell));
            slot.SetValue(cell, Loader.Scalar(slot.FieldType, text));
        }

        static Exception Attempt(Action action)
        {
            try { action(); }
            catch (Exception error) { return Innermost(error); }
            return null;
        }

        static Exception Innermost(Exception error)
        {
            while (error.InnerException != null && !IsLack(error)) error = error.InnerException;
            return error;
        }

        // What a runtime throws when code refers to a member, a type or an assembly that is not there.
        static bool IsLack(Exception error) =>
            error is MissingMemberException || error is TypeLoadException
            || (error is FileNotFoundException && error.Message.Contains("assembly"));

        static Map Problem(Exception error, string className)
        {
            error = Innermost(error);
            string kind = error is TooManyCalls ? "limit" : IsLack(error) ? "lack" : "other";
            string message = (kind == "lack" || error is UnfitField ? "" : error.GetType().Name + ": ") + error.Message;
            return new Map { { "problem", kind }, { "message", message.Trim() }, { "class", className } };
        }
    }
}
