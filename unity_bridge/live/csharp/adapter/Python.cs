using System;
using System.Globalization;
using System.Reflection;
using System.Threading;

namespace UnityBridge
{
    /// The conversation with Python, in which the two sides take turns.
    public static class Python
    {
        const int StackBytes = 64 << 20;

        static Func<string, string> exchange;
        static Func<Map, Map> answer = Open;

        /// Never returns. `sendAndReceive` gives Python a message, and waits for its next.
        public static void Serve(Func<string, string> sendAndReceive)
        {
            exchange = sendAndReceive;
            CultureInfo.DefaultThreadCurrentCulture = CultureInfo.InvariantCulture;
            CultureInfo.DefaultThreadCurrentUICulture = CultureInfo.InvariantCulture;
            var worker = new Thread(AnswerRequests, StackBytes);
            worker.Start();
            worker.Join();
        }

        /// Asks for something in the middle of a request. If Python cannot give it, the case stops.
        /// Before Python replies, it may make requests of its own.
        public static Map Ask(string what, params object[] arguments)
        {
            Map reply = Exchange(new Map { { "ask", what }, { "arguments", arguments } });
            while (reply.ContainsKey("do")) reply = Exchange(Answer(reply));
            if (reply.ContainsKey("problem")) throw Stop.Raise(reply);
            return reply;
        }

        static Map Exchange(Map message) => (Map)Json.Read(exchange(Json.Write(message)));

        static void AnswerRequests()
        {
            for (Map request = Exchange(new Map()); ; ) request = Exchange(Answer(request));
        }

        static Map Answer(Map request)
        {
            try
            {
                Map reply = answer(request);
                if (Stop.Pending != null) throw Stop.Pending;
                if (answer == Open) answer = HostMethod();
                return reply;
            }
            catch (Exception error) { return Stop.For(error).Problem; }
            finally { Stop.Pending = null; }
        }

        static Map Open(Map request)
        {
            // Left on, pythonnet would load every class of every assembly, and so all that those refer to.
            Type scanner = Type.GetType("Python.Runtime.AssemblyManager, Python.Runtime", true);
            scanner.GetMethod("Shutdown", BindingFlags.Static | BindingFlags.NonPublic).Invoke(null, null);
            Assemblies.Open(request);
            return new Map();
        }

        // The host is compiled against the engine, so it cannot load until the engine can be found.
        static Func<Map, Map> HostMethod() => (Func<Map, Map>)Delegate.CreateDelegate(
            typeof(Func<Map, Map>), Assemblies.Load(Assemblies.Host).GetType("UnityBridge.Driver", true), "Answer");
    }
}
