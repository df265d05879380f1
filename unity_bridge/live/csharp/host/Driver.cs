using System;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace UnityBridge
{
    /// Answers Python's requests.
    public static class Driver
    {
        public static Map Answer(Map request)
        {
            switch (request.Text("do"))
            {
                case "describe": return Declarations.Describe(Assemblies.Find(request.Text("class")));
                case "run": return Run.Begin(request).Play(request);
                case "talk": return Run.Current.Talk(request);
                case "stub": return StubCall.Current.Answer(request);
                default: return Time(request);
            }
        }

        /// The least time in nanoseconds for `start()` on a fresh runtime graph, with log lines dropped.
        static Map Time(Map request)
        {
            object graph = Run.Begin(request).Loader.Load(request.Part("asset"), typeof(ScriptableObject));
            object[] arguments = { graph, new GameObject() };
            MethodInfo create = Assemblies.Require("Behaviours.Graph.Runtime.Utils").GetMethod("createWithGraph");
            long least = long.MaxValue;
            for (int batch = 0; batch < 31; batch++)
            {
                var starts = Enumerable.Range(0, 100).Select(_ => create.Invoke(null, arguments))
                    .Select(built => (Action)Delegate.CreateDelegate(typeof(Action), built, "start")).ToList();
                var watch = Stopwatch.StartNew();
                foreach (Action start in starts) start();
                least = Math.Min(least, (long)(watch.Elapsed.TotalMilliseconds * 1e6 / starts.Count));
            }
            return new Map { { "nanoseconds", least } };
        }
    }
}
