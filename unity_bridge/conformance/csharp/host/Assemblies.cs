using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;
using System.Text.RegularExpressions;

namespace UnityBridge
{
    /// The user's assemblies. They load from bytes: the runtime then never looks beside them, where Unity's own engine
    /// may lie, and Unity can replace them meanwhile.
    static class Assemblies
    {
        static readonly Regex Engine = new Regex(@"^Unity(Engine|Editor)(\.\w+Module)?$");
        static readonly Regex Framework = new Regex(@"^(mscorlib|netstandard|System|Mono|Microsoft)(\.|$)");
        static readonly Dictionary<string, string> paths = new Dictionary<string, string>();
        static readonly Dictionary<string, Assembly> loaded = new Dictionary<string, Assembly>();
        static readonly Dictionary<string, Type> types = new Dictionary<string, Type>();

        public static Assembly Graph { get; private set; }
        public static Assembly Vars { get; private set; }

        public static void Open(IEnumerable<object> files)
        {
            foreach (string file in files) paths[Path.GetFileNameWithoutExtension(file)] = file;
            AppDomain.CurrentDomain.AssemblyResolve += (_, wanted) => Load(new AssemblyName(wanted.Name).Name);
            Vars = Load("Behaviour.Vars");
            Graph = Load("Behaviour.Graph");
        }

        /// Null if no assembly has the class. Throws if one has it but cannot load it.
        public static Type Find(string className)
        {
            Type type;
            if (types.TryGetValue(className, out type)) return type;
            type = Find(Graph, className) ?? Find(Vars, className);
            foreach (string name in paths.Keys)
            {
                if (type != null) break;
                if (Engine.IsMatch(name) || Framework.IsMatch(name)) continue;
                try { type = Find(Load(name), className); }
                catch (BadImageFormatException) { }  // A native plug-in.
            }
            return types[className] = type;
        }

        // Never `GetTypes()`: a game's assembly has many classes that need more of the engine than there is here.
        static Type Find(Assembly assembly, string className)
        {
            try
            {
                return assembly.GetType(className, true);
            }
            catch (TypeLoadException error) when (IsAbout(error, className))
            {
                return null;
            }
        }

        // An absent class and one whose base class or field is absent throw the same exception.
        static bool IsAbout(TypeLoadException error, string className) =>
            error.Message.StartsWith($"Could not load type '{className}' from assembly", StringComparison.Ordinal)
            || error.Message.StartsWith($"Could not resolve type '{className}' in assembly", StringComparison.Ordinal);

        static Assembly Load(string name)
        {
            if (Engine.IsMatch(name)) return typeof(Assemblies).Assembly;
            if (!paths.ContainsKey(name)) return null;
            if (!loaded.ContainsKey(name)) loaded[name] = Assembly.Load(File.ReadAllBytes(paths[name]));
            return loaded[name];
        }
    }
}
